#include <stdio.h>

int main(void) {
    int n, value;
    if (scanf("%d", &n) != 1 || n < 1 || n > 100) {
        fputs("n must be from 1 to 100\n", stderr);
        return 43;
    }
    while (scanf("%d", &value) == 1) n--;
    return n == 0 ? 42 : 43;
}
