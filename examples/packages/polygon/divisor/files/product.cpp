// Prints the product of two numbers up to its first argument. As with testlib, all arguments make the seed.
#include <cstdio>
#include <cstdlib>

int main(int argc, char** argv) {
    unsigned long long seed = 0;
    for (int i = 1; i < argc; i++)
        for (char* letter = argv[i]; *letter; letter++) seed = (seed + *letter) * 6364136223846793005ULL;
    unsigned long long choices = atoi(argv[1]) - 1;
    printf("%llu\n", (2 + (seed >> 20) % choices) * (2 + (seed >> 40) % choices));
}
