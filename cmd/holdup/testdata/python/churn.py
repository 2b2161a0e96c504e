"""Makes and frees functions, generators and threads while it is sampled. Usage: churn.py HURRY.so SECONDS

Each line calls only the functions that it names. Round N has the file N.py, in which step_N_K starts on line
N % 50 + 2 * K + 1 and calls step_N_K+1.
"""

import ctypes
import sys
import threading
import time

library = ctypes.CDLL(sys.argv[1])
CALLS = ["{0}()", "list(map({0}, (1, 2, 3)))", "sum({0}() or 0 for _ in (1, 2))", "Caller({0})"]


class Caller:
    def __init__(self, step):
        step()


def source_of(n):
    text = "\n" * (n % 50)
    for k in range(4):
        text += f"def step_{n}_{k}(_=None):\n " + CALLS[(n + k) % 4].format(f"step_{n}_{k + 1}") + "\n"
    return text + f"def step_{n}_4(_=None):\n pass\n"


def count_up():
    yield from (1, 2, 3)


def identity(value):
    return value


def recurse(depth):
    return depth and recurse(depth - 1)


# Large frames keep the stack short. A sample that outlasted the timer's period would stop the thread for good.
recurse.__code__ = recurse.__code__.replace(co_stacksize=500)


def play(n):
    names = {"Caller": Caller}
    text = source_of(n)
    exec(compile(text, f"{n}.py", "exec"), names)  # <module>
    for _ in range(20):
        names[f"step_{n}_0"]()
        sorted(count_up(), key=identity)
    recurse(n % 8)  # far enough to need another chunk of the frame stack
    names.clear()


def work(first):
    timer = library.hurry(50_000)
    for n in range(first, first + 40):
        play(n)
    library.relent(timer)


start = 0
while time.process_time() < float(sys.argv[2]):
    threads = [threading.Thread(target=work, args=(start + 40 * i,)) for i in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    start += 80
