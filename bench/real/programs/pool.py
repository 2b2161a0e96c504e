import math
import multiprocessing
import sys


def count_primes(limit):
    count = 0
    for n in range(2, limit):
        for divisor in range(2, math.isqrt(n) + 1):
            if n % divisor == 0:
                break
        else:
            count += 1
    return count


if __name__ == "__main__":
    limits = [120_000] * 12 + [800_000]
    if sys.argv[1] == "fixed":
        limits.sort(reverse=True)
    with multiprocessing.Pool(2) as pool:
        print(sum(pool.map(count_primes, limits, chunksize=1)))
