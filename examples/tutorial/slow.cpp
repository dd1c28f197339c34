// An array under two operations: "1 i x" sets a[i] = x, and "2 l r x" counts the values below x in a[l..r).
// Each block keeps a sorted copy of its values.
#include <algorithm>
#include <iostream>
#include <vector>
using namespace std;

const int BLOCK = 256;
vector<int> a;
vector<vector<int>> sorted;

void rebuild(int block) {
    vector<int> &values = sorted[block];
    values.assign(a.begin() + block * BLOCK, a.begin() + (block + 1) * BLOCK);
    sort(values.begin(), values.end());
}

void update(int i, int x) {
    a[i] = x;
    rebuild(i / BLOCK);
}

int scan(int l, int r, int x) {
    int count = 0;
    for (int i = l; i < r; ++i) count += a[i] < x;
    return count;
}

int below(vector<int> values, int x) {
    return lower_bound(values.begin(), values.end(), x) - values.begin();
}

int query(int l, int r, int x) {
    int first = (l + BLOCK - 1) / BLOCK, last = r / BLOCK;
    if (first >= last) return scan(l, r, x);
    int count = scan(l, first * BLOCK, x) + scan(last * BLOCK, r, x);
    for (int block = first; block < last; ++block) count += below(sorted[block], x);
    return count;
}

int main() {
    int n, operations;
    cin >> n >> operations;
    sorted.resize(n / BLOCK + 1);
    a.resize(sorted.size() * BLOCK);
    for (int i = 0; i < n; ++i) cin >> a[i];
    for (int block = 0; block <= n / BLOCK; ++block) rebuild(block);
    while (operations--) {
        int kind, l, r, x;
        cin >> kind >> l;
        if (kind == 1) {
            cin >> x;
            update(l, x);
        } else {
            cin >> r >> x;
            cout << query(l, r, x) << endl;
        }
    }
}
