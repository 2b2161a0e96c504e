"""Two threads answer queries, and each now and then rebuilds an index under a lock."""

import threading
import zlib

lock = threading.Lock()
DOCUMENTS = bytes(range(256)) * 1500


def parse_query():
    total = 0
    for step in range(60_000):
        total += step % 7
    return total


def rebuild_index():
    for _ in range(6):
        zlib.compress(DOCUMENTS, 9)


def serve():
    for _ in range(30):
        parse_query()
        with lock:
            rebuild_index()


workers = [threading.Thread(target=serve, name=f"worker-{number}") for number in range(2)]
for worker in workers:
    worker.start()
for worker in workers:
    worker.join()
