// A linear congruential generator, so that a seed gives the same input everywhere.
struct Random {
    unsigned long long state;

    long long between(long long low, long long high) {
        state = state * 6364136223846793005ULL + 1442695040888963407ULL;
        return low + (long long)(state >> 32) % (high - low + 1);
    }
};
