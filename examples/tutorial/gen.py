"""Prints N values and N operations on them. Usage: gen.py SEED N"""
import random
import sys

seed, n = map(int, sys.argv[1:])
rng = random.Random(seed)
print(n, n)
print(*(rng.randint(1, n) for _ in range(n)))
for _ in range(n):
    if rng.random() < 0.5:
        print(1, rng.randrange(n), rng.randint(1, n))
    else:
        print(2, *sorted(rng.randint(0, n) for _ in range(2)), rng.randint(1, n))
