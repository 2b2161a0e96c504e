import threading
import time


def count():
    while time.thread_time() < 0.1:
        sum(range(10000))


threads = [threading.Thread(target=count) for _ in range(3)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
