"""Threads take turns at the interpreter's lock in `parse`, and run without it in `compress`."""

import threading
import time
import zlib


def parse():
    end = time.thread_time() + 0.012
    while time.thread_time() < end:
        sum(range(1000))


def compress():
    end = time.thread_time() + 0.012
    while time.thread_time() < end:
        zlib.compress(bytes(range(256)) * 4000, 9)


def work():
    for _ in range(8):
        parse()
        compress()


threads = [threading.Thread(target=work) for _ in range(3)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
