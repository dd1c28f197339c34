// Solutions to three of the example formats. The first argument picks one, and a second plants its bug.
#include <algorithm>
#include <iostream>
#include <string>
#include <vector>
using namespace std;

bool buggy;

// range-sums.format. The bug: a sum is cut to 32 bits.
void ranges() {
    int n, q;
    cin >> n >> q;
    vector<long long> values(n + 1), tree(n + 1);
    auto add = [&](int at, long long amount) {
        for (; at <= n; at += at & -at) tree[at] += amount;
    };
    auto prefix = [&](int at) {
        long long sum = 0;
        for (; at > 0; at -= at & -at) sum += tree[at];
        return sum;
    };
    for (int i = 1; i <= n; i++) cin >> values[i], add(i, values[i]);
    for (int kind, a, b; q-- && cin >> kind >> a >> b;) {
        if (kind == 1) {
            add(a, b - values[a]);
            values[a] = b;
        } else {
            long long sum = prefix(b) - prefix(a - 1);
            cout << (buggy ? int(sum) : sum) << '\n';
        }
    }
}

// tree-distances.format. The bug: after levelling, it climbs even if the two have already met.
void tree() {
    int n, q;
    cin >> n >> q;
    vector<vector<int>> neighbours(n + 1), up(18, vector<int>(n + 1, 1));
    for (int i = 1, u, v; i < n; i++) {
        cin >> u >> v;
        neighbours[u].push_back(v);
        neighbours[v].push_back(u);
    }
    vector<int> depth(n + 1), order{1};
    for (int i = 0; i < n; i++)
        for (int next : neighbours[order[i]])
            if (next != up[0][order[i]]) {
                up[0][next] = order[i];
                depth[next] = depth[order[i]] + 1;
                order.push_back(next);
            }
    for (int k = 1; k < 18; k++)
        for (int v = 1; v <= n; v++) up[k][v] = up[k - 1][up[k - 1][v]];
    for (int a, b; q-- && cin >> a >> b;) {
        int u = depth[a] < depth[b] ? b : a, v = a + b - u;
        for (int k = 17; k >= 0; k--)
            if (depth[u] - (1 << k) >= depth[v]) u = up[k][u];
        if (buggy ? a != b : u != v) {
            for (int k = 17; k >= 0; k--)
                if (up[k][u] != up[k][v]) u = up[k][u], v = up[k][v];
            u = up[0][u];
        }
        cout << depth[a] + depth[b] - 2 * depth[u] << '\n';
    }
}

// string-matching.format. The bug: a mismatch falls back to the start, not to the border.
void matching() {
    string text, pattern;
    cin >> text >> pattern;
    string both = pattern + '#' + text;
    vector<size_t> border(both.size());
    for (size_t i = 1, length = 0; i < both.size(); i++) {
        while (length > 0 && both[i] != both[length]) length = buggy && length < pattern.size() ? 0 : border[length - 1];
        border[i] = length += both[i] == both[length];
    }
    cout << count(border.begin(), border.end(), pattern.size()) << '\n';
}

int main(int count, char** arguments) {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    buggy = count > 2;
    string which = arguments[1];
    which == "ranges" ? ranges() : which == "tree" ? tree() : matching();
}
