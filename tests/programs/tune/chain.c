// Each step waits for the one before, so no pragma can speed it up.
#include <stdio.h>

int main(void) {
    unsigned long long steps, state = 1;
    if (scanf("%llu", &steps) != 1) return 1;
    while (steps--) state = (state ^ state >> 29) * 0xbf58476d1ce4e5b9;
    printf("%llu\n", state);
}
