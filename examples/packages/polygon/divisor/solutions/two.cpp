#include <cstdio>

int main() { puts("2"); }
