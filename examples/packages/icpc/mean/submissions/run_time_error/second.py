n = int(input())
values = list(map(int, input().split()))
print("Mean", (values[0] + values[1] + sum(values[2:])) / n)
