#include <cstdio>
#include "../params.h"

long long tree[N_MAX + 1];

long long sum_before(int end) {
    long long sum = 0;
    for (; end > 0; end &= end - 1) sum += tree[end];
    return sum;
}

int main() {
    int n, q, a, l, r;
    scanf("%d %d", &n, &q);
    for (int i = 1; i <= n; i++) {
        scanf("%d", &a);
        for (int node = i; node <= n; node += node & -node) tree[node] += a;
    }
    while (q--) {
        scanf("%d %d", &l, &r);
        printf("%lld\n", sum_before(r) - sum_before(l));
    }
}
