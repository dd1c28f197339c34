const int N_MIN = 4, N_MAX = 1000000000;
