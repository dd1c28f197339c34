"""Prints an array for counting inversions. Usage: gen.py SEED N"""
import random
import sys

seed, n = map(int, sys.argv[1:])
rng = random.Random(seed)
print(n)
print(*(rng.randint(1, n) for _ in range(n)))
