// Counts the pairs i < j with a[i] > a[j], by merge sort.
#include <algorithm>
#include <iostream>
#include <vector>

using Place = std::vector<int>::iterator;

static long long sort_counting(Place first, Place last) {
    if (last - first < 2) return 0;
    Place middle = first + (last - first) / 2;
    long long count = sort_counting(first, middle) + sort_counting(middle, last);
    for (Place left = first, right = middle; right != last; ++right) {
        while (left != middle && *left <= *right) ++left;
        count += middle - left;
    }
    std::inplace_merge(first, middle, last);
    return count;
}

int main() {
    std::ios::sync_with_stdio(false);
    int n;
    std::cin >> n;
    std::vector<int> values(n);
    for (int &value : values) std::cin >> value;
    std::cout << sort_counting(values.begin(), values.end()) << '\n';
}
