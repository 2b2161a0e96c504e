"""A pool of two processes scores some files. The last is as large as all the others together."""

import multiprocessing


def score(size):
    total = 0
    for step in range(size):
        total += step % 7
    return total


if __name__ == "__main__":
    with multiprocessing.Pool(2) as pool:
        pool.map(score, [500_000] * 16 + [8_000_000], chunksize=1)
