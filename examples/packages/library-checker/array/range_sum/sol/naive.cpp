#include <cstdio>
#include "../params.h"

long long a[N_MAX];

int main() {
    int n, q, l, r;
    scanf("%d %d", &n, &q);
    for (int i = 0; i < n; i++) scanf("%lld", &a[i]);
    while (q--) {
        scanf("%d %d", &l, &r);
        long long sum = 0;
        for (int i = l; i < r; i++) sum += a[i];
        printf("%lld\n", sum);
    }
}
