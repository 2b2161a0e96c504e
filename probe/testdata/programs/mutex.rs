// One contended std::sync::Mutex.
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::{fs, sync::Mutex, thread};

static LOCK: Mutex<()> = Mutex::new(());
static TID: AtomicI32 = AtomicI32::new(0);

extern "C" {
    fn gettid() -> i32;
}

fn take() {
    TID.store(unsafe { gettid() }, SeqCst);
    drop(LOCK.lock());
}

// 202 is the number of futex.
fn in_futex() -> bool {
    let path = format!("/proc/self/task/{}/syscall", TID.load(SeqCst));
    fs::read_to_string(path).map_or(false, |call| call.starts_with("202 "))
}

fn main() {
    let guard = LOCK.lock();
    let taker = thread::spawn(take);
    while !in_futex() {}
    drop(guard);
    taker.join().unwrap();
}
