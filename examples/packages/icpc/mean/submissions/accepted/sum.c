#include <stdio.h>

int main(void) {
    int n, value;
    double sum = 0;
    scanf("%d", &n);
    while (scanf("%d", &value) == 1) sum += value;
    printf("Mean %.7f\n", sum / n);
}
