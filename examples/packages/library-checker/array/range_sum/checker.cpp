// Run as: checker INPUT OUTPUT ANSWER. As with testlib, status 1 is a wrong answer.
#include <cstdio>

int main(int, char** argv) {
    FILE *output = fopen(argv[2], "r"), *answer = fopen(argv[3], "r");
    long long given, right;
    for (int query = 1; fscanf(answer, "%lld", &right) == 1; query++) {
        if (fscanf(output, "%lld", &given) != 1 || given != right) {
            fprintf(stderr, "sum %d should be %lld\n", query, right);
            return 1;
        }
    }
    char extra;
    return fscanf(output, " %c", &extra) == 1;
}
