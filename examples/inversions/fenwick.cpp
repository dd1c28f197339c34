// Counts the pairs i < j with a[i] > a[j], for values from 1 to n, with a Fenwick tree.
// Built with -DCOUNT_TIES it wrongly counts equal values too, for `stress` to find.
#include <iostream>
#include <vector>

int main() {
    std::ios::sync_with_stdio(false);
    int n;
    std::cin >> n;
    std::vector<int> tree(n + 1);
    long long count = 0;
    for (int seen = 0; seen < n; ++seen) {
        int value;
        std::cin >> value;
        int not_greater = value;
#ifdef COUNT_TIES
        --not_greater;
#endif
        count += seen;
        for (int node = not_greater; node > 0; node &= node - 1) count -= tree[node];
        for (int node = value; node <= n; node += node & -node) ++tree[node];
    }
    std::cout << count << '\n';
}
