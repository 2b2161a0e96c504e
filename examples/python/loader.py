"""A thread loads batches ahead of the training loop, and cannot keep up with it."""

import hashlib
import queue
import threading
import zlib

batches = queue.Queue(maxsize=4)
STORED = zlib.compress(bytes(range(256)) * 10_000)


def decode_batch():
    return zlib.decompress(STORED)


def load():
    for _ in range(40):
        batches.put(decode_batch())


def train_step(batch):
    hashlib.sha1(batch[: len(batch) // 4])


threading.Thread(target=load, name="loader").start()
for _ in range(40):
    train_step(batches.get())
