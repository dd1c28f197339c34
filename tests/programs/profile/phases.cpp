// Each phase is one line, and is timed by the program's own clock. The input is a size.
// With a file's name as its argument, it appends a line number and nanoseconds for each phase.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <map>
#include <unordered_map>
#include <vector>
using namespace std;

static FILE* laps;
static auto last = chrono::steady_clock::now();

// Ends the phase on the line above.
static void lap(int line = __builtin_LINE()) {
    auto now = chrono::steady_clock::now();
    if (laps) fprintf(laps, "%d %lld\n", line - 1, (long long)(now - last).count());
    last = now;
}

int main(int count, char** arguments) {
    if (count > 1) laps = fopen(arguments[1], "a");
    unsigned n, seed = 1;
    if (scanf("%u", &n) != 1) return 1;
    unsigned long long sum = 1;
    map<unsigned, int>& tree = *new map<unsigned, int>;
    unordered_map<unsigned, int>& table = *new unordered_map<unsigned, int>;
    vector<unsigned> a(n);
    for (auto& x : a) x = (seed = seed * 1664525 + 1013904223) >> 8;
    lap();
    for (unsigned i = 0; i < n / 4; i++) tree[a[i]]++;
    lap();
    for (unsigned i = 0; i < n / 2; i++) table[a[i]]++;
    lap();
    sort(a.begin(), a.end());
    lap();
    for (unsigned i = 0; i < 20 * n; i++) sum = (sum * 1000003 + i) % (n + 7);
    lap();
    vector<char> pages(100 * size_t(n), char(sum));
    lap();
    sum += pages[sum]; vector<char>().swap(pages);
    lap();
    printf("%llu %zu %zu %u\n", sum, tree.size(), table.size(), a[n / 2]);
}
