#include <cstdio>
#include "bounds.h"

int main() {
    int n;
    if (scanf("%d", &n) == 1 && N_MIN <= n && n <= N_MAX && getchar() == '\n')
        for (int d = 2; d * d <= n; d++)
            if (n % d == 0) return 0;
    fputs("the input must be one line with a composite number\n", stderr);
    return 3;
}
