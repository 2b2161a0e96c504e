import asyncio
import concurrent.futures
import sqlite3
import sys
import threading

import bcrypt

USERS, LOGINS = 10, 200
database = sqlite3.connect(":memory:", check_same_thread=False)
database_lock = threading.Lock()


def stored_hash(user):
    return database.execute("select hash from users where id = ?", (user,)).fetchone()[0]


def check_password(password, stored):
    return bcrypt.checkpw(password, stored)


def log_in(user, password):
    with database_lock:
        stored = stored_hash(user)
        if sys.argv[1] == "slow":
            return check_password(password, stored)
    return check_password(password, stored)


async def serve():
    asyncio.get_running_loop().set_default_executor(concurrent.futures.ThreadPoolExecutor(2))
    logins = (asyncio.to_thread(log_in, i % USERS, b"secret") for i in range(LOGINS))
    print(sum(await asyncio.gather(*logins)))


secret = bcrypt.hashpw(b"secret", bcrypt.gensalt(8))
database.execute("create table users (id integer primary key, hash blob)")
database.executemany("insert into users values (?, ?)", ((user, secret) for user in range(USERS)))
asyncio.run(serve())
