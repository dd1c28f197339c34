#include <cstdio>
#include <cstdlib>
#include "random.h"
#include "../params.h"

int main(int, char** argv) {
    unsigned long long seed = strtoull(argv[1], nullptr, 10);
    Random random{seed};
    const long long sizes[] = {2, 30, 5000, N_MAX};
    long long n = sizes[seed % 4];
    printf("%lld %lld\n", n, n);
    for (long long i = 0; i < n; i++) printf("%lld%c", random.between(0, A_MAX), i + 1 < n ? ' ' : '\n');
    for (long long i = 0; i < n; i++) {
        long long l = random.between(0, n / 4);
        printf("%lld %lld\n", l, random.between(n - n / 4, n));
    }
}
