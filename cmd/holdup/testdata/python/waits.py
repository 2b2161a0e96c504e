"""Waits in each of Python's ways, in a function named after the kind that holdup should report."""

import concurrent.futures
import multiprocessing
import os
import queue
import sys
import threading
import time

WAITER = os.environ.setdefault("WAITER", str(os.getpid()))
# A lock is known by its address, so these are made before any other has been freed.
LOCK, RLOCK, SIMPLE_QUEUE = threading.Lock(), threading.RLock(), queue.SimpleQueue()


def cause(release):
    """Sleeps until the first process's main thread has been seen asleep three times in a row."""
    seen = 0
    while seen < 3:
        time.sleep(0.01)
        with open(f"/proc/{WAITER}/stat") as status:
            seen = seen + 1 if status.read().rsplit(") ", 1)[1][0] == "S" else 0
    release()


def later(release):
    thread = threading.Thread(target=cause, args=(release,), name="the releaser of a wait")
    thread.start()
    return thread


def held_by_another(guard):
    taken = []

    def hold():
        guard.acquire()
        taken.append(guard)
        cause(guard.release)

    threading.Thread(target=hold).start()
    while not taken:
        pass
    return guard


def lock():
    with held_by_another(LOCK):
        pass


def rlock():
    held_by_another(RLOCK).acquire()


def condition():
    changed = threading.Condition()

    def notify():
        with changed:
            changed.notify()

    with changed:
        later(notify)
        changed.wait()


def event():
    done = threading.Event()
    later(done.set)
    done.wait()


def semaphore():
    slots = threading.Semaphore(0)
    later(slots.release)
    slots.acquire()


def queue_of_python():
    items = queue.Queue()
    later(lambda: items.put(1))
    items.get()


def queue_of_c():
    items = SIMPLE_QUEUE
    later(lambda: items.put(1))
    items.get()


def future():
    result = concurrent.futures.Future()
    later(lambda: result.set_result(1))
    result.result()


def thread_join():
    later(int).join()


def hold_in_child(guard, taken):
    guard.acquire()
    taken.send(True)
    cause(guard.release)


def process_lock(context):
    guard, (reader, writer) = context.Lock(), context.Pipe(False)
    child = context.Process(target=hold_in_child, args=(guard, writer))
    child.start()
    reader.recv()
    with guard:
        child.join()


def take_in_child(items):
    cause(items.get)


def process_queue(context):
    items = context.Queue(1)
    items.put(1)
    child = context.Process(target=take_in_child, args=(items,))
    child.start()
    items.put(2)
    items.get()
    child.join()


if __name__ == "__main__":
    for wait in process_lock, process_queue:
        wait(multiprocessing.get_context(sys.argv[1]))
    for wait in lock, rlock, condition, event, semaphore, queue_of_python, queue_of_c, future, thread_join:
        wait()
