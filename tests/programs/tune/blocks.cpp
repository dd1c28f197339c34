// Range sums with point updates, by blocks. The best block size is near the root of n.
#include <cstdio>
#include <vector>

const int N = 1 << 18, B = 8;

int main() {
    int queries;
    if (std::scanf("%d", &queries) != 1) return 1;
    std::vector<unsigned> values(N), sums(N / B + 1);
    unsigned state = 1, total = 0;
    auto next = [&] { return (state = state * 1664525 + 1013904223) >> 14; };
    while (queries--) {
        int at = next(), end = next();
        values[at] += state;
        sums[at / B] += state;
        for (int block = 0; block < end / B; ++block) total += sums[block];
        for (int index = end / B * B; index < end; ++index) total += values[index];
    }
    std::printf("%u\n", total);
}
