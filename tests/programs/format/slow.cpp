// Four textbook programs that are quick on random input. The argument picks one.
#include <algorithm>
#include <cstdio>
#include <iostream>
#include <string>
#include <unordered_map>
#include <vector>
using namespace std;

vector<int> read_array() {
    int n;
    cin >> n;
    vector<int> values(n);
    for (int& value : values) cin >> value;
    return values;
}

// distinct-numbers.format
long long hash_table() {
    unordered_map<int, int> counts;
    for (int value : read_array()) counts[value]++;
    return counts.size();
}

void quicksort(int* first, int* last) {
    if (last - first < 2) return;
    int pivot = *first;
    int* equal = partition(first, last, [&](int value) { return value < pivot; });
    int* greater = partition(equal, last, [&](int value) { return value == pivot; });
    quicksort(first, equal);
    quicksort(greater, last);
}

// distinct-numbers.format
long long sorting() {
    vector<int> values = read_array();
    quicksort(values.data(), values.data() + values.size());
    return unique(values.begin(), values.end()) - values.begin();
}

// tree-distances.format
long long walking_up() {
    int n, q;
    cin >> n >> q;
    vector<vector<int>> neighbours(n + 1);
    for (int i = 1, u, v; i < n; i++) {
        cin >> u >> v;
        neighbours[u].push_back(v);
        neighbours[v].push_back(u);
    }
    vector<int> parent(n + 1), depth(n + 1), order{1};
    for (int i = 0; i < n; i++)
        for (int next : neighbours[order[i]])
            if (next != parent[order[i]]) {
                parent[next] = order[i];
                depth[next] = depth[order[i]] + 1;
                order.push_back(next);
            }
    long long steps = 0;
    for (int u, v; q-- && cin >> u >> v;)
        for (; u != v; steps++) {
            if (depth[u] < depth[v]) swap(u, v);
            u = parent[u];
        }
    return steps;
}

// string-matching.format
long long restarting() {
    string text, pattern;
    cin >> text >> pattern;
    long long found = 0;
    for (size_t start = 0; start + pattern.size() <= text.size(); start++) {
        size_t length = 0;
        while (length < pattern.size() && text[start + length] == pattern[length]) length++;
        found += length == pattern.size();
    }
    return found;
}

int main(int, char** arguments) {
    ios::sync_with_stdio(false);
    string which = arguments[1];
    printf("%lld\n", which == "hash"   ? hash_table()
                     : which == "sort" ? sorting()
                     : which == "walk" ? walking_up()
                                       : restarting());
}
