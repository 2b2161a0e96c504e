"""The benchmark's scripts. Usage: workloads.py NAME. Each prints the seconds that its work took."""

import json
import re
import sys
import threading
import time
import zlib


def floats(steps=5_000_000):
    x, speed = 1.0, 0.0
    for _ in range(steps):
        speed -= x * 0.01
        x += speed * 0.01


class Node:
    def __init__(self, depth):
        self.children = [Node(depth - 1), Node(depth - 1)] if depth else []

    def count(self):
        return 1 + sum(child.count() for child in self.children)


def objects(rounds=60):
    for _ in range(rounds):
        Node(12).count()


def text(rounds=60):
    records = [{"id": i, "name": f"item {i}"} for i in range(5000)]
    for _ in range(rounds):
        encoded = json.dumps(records)
        re.findall(r"item (\d+)", encoded)
        sorted(json.loads(encoded), key=lambda record: record["name"])


def compress(rounds=300):
    for _ in range(rounds):
        zlib.compress(bytes(range(256)) * 1500, 9)


def deep():
    """Each of the 100 frames has a code object of its own."""
    names = {"level_100": floats}
    exec("".join(f"def level_{i}():\n level_{i + 1}()\n" for i in range(100)), names)
    names["level_0"]()


def threads():
    workers = [threading.Thread(target=floats, args=(100_000,)) for _ in range(100)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()


def mixed():
    for _ in range(20):
        floats(3_000_000)
        objects(15)
        text(20)
        compress(30)


began = time.perf_counter()
globals()[sys.argv[1]]()
print("seconds:", time.perf_counter() - began)
