// A loop that only needs vectorising.
#include <cstdio>
#include <vector>

int main() {
    int n, rounds;
    if (std::scanf("%d %d", &n, &rounds) != 2) return 1;
    std::vector<unsigned> values(n);
    for (int index = 0; index < n; ++index) values[index] = index * 2654435761u;
    unsigned total = 0;
    for (int round = 0; round < rounds; ++round) {
        unsigned most = 0, factor = 2 * round + 1;
        for (unsigned value : values) most = value * factor > most ? value * factor : most;
        total += most;
    }
    std::printf("%u\n", total);
}
