// Solves `token` rightly. An argument plants a needless step that is slow on some inputs, for
// `hunt` to find: "pattern", "ramp" or "hash".
#include <algorithm>
#include <iostream>
#include <list>
#include <queue>
#include <string>
#include <vector>

static volatile unsigned sink;

static void planted_step(const std::string &kind, const std::vector<int> &raises) {
    int n = raises.size(), hits = 0;
    if (kind == "pattern") {
        // The values 6, 1, 13 in a row set off a slow path.
        for (int i = 2; i < n; ++i) {
            if (raises[i - 2] != 6 || raises[i - 1] != 1 || raises[i] != 13) continue;
            // Capped, so that the worst input is slow rather than a time-out.
            if (++hits > 100) break;
            for (int step = 0; step < 1000000; ++step) sink = sink + step;
        }
    } else if (kind == "ramp") {
        // Walks back over ever smaller values, which is quadratic on a long strict climb.
        for (int i = 1; i < n; ++i)
            for (int j = i; j > 0 && raises[j - 1] < raises[j]; --j) sink = sink + j;
    } else if (kind == "hash") {
        // Collects the distinct values in a table whose hash is their low bits.
        std::vector<std::list<int>> table(4096);
        for (int raise : raises) {
            auto &chain = table[raise % 4096];
            if (std::find(chain.begin(), chain.end(), raise) == chain.end()) chain.push_back(raise);
        }
    }
}

static bool start_loses(const std::vector<int> &raises) {
    int n = raises.size();
    std::vector<std::vector<int>> waking(n + 1);
    std::vector<int> length(n + 2);
    std::priority_queue<std::pair<int, int>> runs;
    auto add_run = [&](int start, int size) {
        if (size == 0) return;
        length[start] = length[start + size - 1] = size;
        runs.push({size, start});
    };
    bool loses = false;
    for (int cell = n - 1; cell >= 1; --cell) {
        waking[cell].push_back(n - cell);
        for (int woken : waking[cell]) {
            int below = length[woken - 1], above = length[woken + 1];
            length[woken] = 1;
            add_run(woken - below, below + 1 + above);
        }
        int keep = raises[cell - 1];
        while (!runs.empty() && runs.top().first > keep) {
            auto [size, start] = runs.top();
            runs.pop();
            if (length[start] != size || length[start - 1] != 0) continue;
            for (int strength = start; strength < start + size - keep; ++strength) {
                length[strength] = 0;
                if (cell - strength > 1) waking[cell - strength - 1].push_back(strength);
                loses |= cell == 1 && strength == 1;
            }
            add_run(start + size - keep, keep);
        }
    }
    return loses;
}

int main(int count, char **arguments) {
    std::ios::sync_with_stdio(false);
    int cases, n;
    for (std::cin >> cases; cases-- && std::cin >> n;) {
        std::vector<int> raises(n);
        for (int &raise : raises) std::cin >> raise;
        planted_step(count > 1 ? arguments[1] : "", raises);
        std::cout << (start_loses(raises) ? 2 : 1) << '\n';
    }
}
