// Solves `split` in O(n³). An argument plants a fault: "flip" keeps the right part on a tie,
// "leak" keeps the table from one case to the next, and "long" is wrong from 40 values on.
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

static const int MOST = 3001;
static long long sums[MOST];
static int known[MOST][MOST];
static std::string fault;

// The last element, negated if the player to move loses.
static int score(int start, int end) {
    if (end - start == 1) return -(sums[end] - sums[start]);
    int &best = known[start][end];
    if (best) return best;
    int least = 2000000000;
    for (int cut = start + 1; cut < end; ++cut) {
        long long left = sums[cut] - sums[start], right = sums[end] - sums[cut];
        bool keep_left = left > right || (left == right && fault != "flip");
        least = std::min(least, keep_left ? score(start, cut) : score(cut, end));
    }
    return best = -least;
}

int main(int count, char **arguments) {
    if (count > 1) fault = arguments[1];
    int cases, n;
    for (std::cin >> cases; cases-- && std::cin >> n;) {
        for (int i = 0; i < n; ++i) {
            std::cin >> sums[i + 1];
            sums[i + 1] += sums[i];
            if (fault != "leak") std::fill_n(known[i], n + 1, 0);
        }
        int result = score(0, n);
        std::cout << (result > 0 ? "Alice " : "Bob ") << std::abs(result) + (fault == "long" && n >= 40) << '\n';
    }
}
