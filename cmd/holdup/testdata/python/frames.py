"""Sleeps in many places, and prints the stack that Python itself sees in each."""

import asyncio
import ctypes
import json
import sys
import threading
import time


def show():
    frame, stack = sys._getframe(1), []
    while frame:
        code = frame.f_code
        stack.append([getattr(code, "co_qualname", code.co_name), code.co_filename, str(frame.f_lineno)])
        frame = frame.f_back
    print(json.dumps(stack))
    return 0.02


def nap():
    time.sleep(show())


def first_caller():
    nap()


def second_caller():
    nap()


class Index:
    """A docstring
that is less indented than its class."""

    def __init__(self):
        nap()

    @staticmethod
    def rebuild(
        unused=(),
    ):
        def größe_索引_𠀀():
            for _ in range(2):
                nap()

        größe_索引_𠀀()


def generate():
    yield nap()


def compare(a, b):
    nap()
    return 0


def sort_in_c():
    callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)(compare)
    ctypes.CDLL(None).qsort((ctypes.c_int * 2)(), 2, 4, callback)


def recurse(depth):
    return recurse(depth - 1) if depth else nap()


async def serve():
    await asyncio.sleep(0)
    nap()


first_caller()
second_caller()
Index().rebuild()
list(generate())
sort_in_c()
recurse(300)
asyncio.run(serve())
# Steps of hundreds of lines and instructions, forwards and back, take several entries in a line table.
exec(compile("for i in (0, 1):\n x = i and nap()" + "\n" * 700 + " x = [" + "i, " * 400 + "]\n nap()", "long.py", "exec"))
thread = threading.Thread(target=first_caller)
thread.start()
thread.join()
