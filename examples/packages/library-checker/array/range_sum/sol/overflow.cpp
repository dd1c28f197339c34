#include <cstdio>
#include "../params.h"

unsigned before[N_MAX + 1];

int main() {
    int n, q, a, l, r;
    scanf("%d %d", &n, &q);
    for (int i = 0; i < n; i++) {
        scanf("%d", &a);
        before[i + 1] = before[i] + a;
    }
    while (q--) {
        scanf("%d %d", &l, &r);
        printf("%u\n", before[r] - before[l]);
    }
}
