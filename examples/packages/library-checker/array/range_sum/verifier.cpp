#include <cstdio>
#include <cstdlib>
#include "params.h"

long long read(const char* name, long long low, long long high) {
    long long value;
    if (scanf("%lld", &value) == 1 && low <= value && value <= high) return value;
    fprintf(stderr, "%s must be from %lld to %lld\n", name, low, high);
    exit(3);
}

int main() {
    long long n = read("N", 1, N_MAX), q = read("Q", 1, N_MAX);
    for (long long i = 0; i < n; i++) read("a", 0, A_MAX);
    while (q--) read("r", read("l", 0, n - 1) + 1, n);
}
