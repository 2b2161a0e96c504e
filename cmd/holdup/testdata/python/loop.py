"""One coroutine sleeps in the event loop, one computes in it, and one computes for as long but lets the loop turn."""

import asyncio
import time


async def fetch():
    time.sleep(0.1)


async def resize():
    end = time.thread_time() + 0.1
    while time.thread_time() < end:
        pass


async def polite():
    end = time.thread_time() + 0.1
    while time.thread_time() < end:
        await asyncio.sleep(0)


async def main():
    for step in fetch, resize, polite:
        await step()
        await asyncio.sleep(0.01)


asyncio.run(main())
