// One slow habit a function. The input is a habit's name and a size, then numbers for `read`.
#include <cstdlib>
#include <iostream>
#include <string>
#include <unistd.h>
#include <vector>
using namespace std;

static unsigned seed = 1;
static unsigned draw() { return (seed = seed * 1664525 + 1013904223) >> 8; }
static volatile long sink;

__attribute__((noinline)) long descend(long depth) {
    if (depth == 0) {
        for (long i = 0; i < 100000000; i++) sink = i;  // bottom
        return 0;
    }
    long below = descend(depth - 1);
    sink = below;
    return below + 1;
}

void chase(long n) {
    vector<unsigned> next(1 << 22);
    for (unsigned i = 0; i < next.size(); i++) next[i] = (i * 1664525 + 1013904223) % next.size();
    unsigned at = 0, sum = 0;
    for (long i = 0; i < n; i++) {
        at = next[at];  // chase
        sum += at ^ i;
    }
    sink = sum;
}

void guess(long n) {
    for (long i = 0; i < n; i++) if (draw() >> 23) sink = i;  // guess
}

void pack(long n) {
    vector<bool> bits(1000, true);
    for (long round = 0; round < n; round++)
        for (int i = 7; i < 1000; i++) bits[i] = bits[i - 7] != bits[i];  // pack
    sink = bits[999];
}

int main() {
    string habit;
    long n, x;
    cin >> habit >> n;
    if (habit == "flush") for (long i = 0; i < n; i++) cout << i << endl;
    if (habit == "read") while (cin >> x) sink = x;
    if (habit == "allocate") for (long i = 0; i < n; i++) sink = (long)vector<int>(1 + i % 4).data();
    if (habit == "multiply") for (long i = 0; i < n; i++) sink = draw() % 1000003;
    if (habit == "recurse") sink = descend(n);
    if (habit == "sleep") usleep(n);
    if (habit == "spin") for (;;) sink = 0;
    if (habit == "crash") { for (long i = 0; i < n; i++) sink = i; abort(); }
    if (habit == "chase") chase(n);
    if (habit == "pack") pack(n);
    if (habit == "guess") guess(n);
}
