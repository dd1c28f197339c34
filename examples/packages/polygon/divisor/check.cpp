// Run as: check INPUT OUTPUT ANSWER. As with testlib, 1 is a wrong answer and 2 a presentation error.
#include <cstdio>
#include "bounds.h"

int main(int, char** argv) {
    int n, d;
    if (fscanf(fopen(argv[1], "r"), "%d", &n) != 1 || n < N_MIN) return 3;
    if (fscanf(fopen(argv[2], "r"), "%d", &d) != 1) return 2;
    if (1 < d && d < n && n % d == 0) return 0;
    fprintf(stderr, "%d is no proper divisor of %d\n", d, n);
    return 1;
}
