//! As loops.c.
use std::hint::spin_loop;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::*};
use std::sync::{Arc, Mutex};

#[no_mangle]
pub fn spin_flag(flag: &AtomicBool) {
    while !flag.load(Acquire) {}
}

#[no_mangle]
pub fn spin_pause(flag: &AtomicBool) {
    while !flag.load(Acquire) {
        spin_loop();
    }
}

#[no_mangle]
pub fn spin_shared(phase: Arc<AtomicUsize>, seen: usize) {
    while phase.load(SeqCst) == seen {}
}

#[no_mangle]
pub fn spin_bounded(flag: &AtomicBool) -> bool {
    for _ in 0..100_000 {
        if flag.load(Relaxed) {
            return true;
        }
    }
    false
}

#[no_mangle]
pub fn spin_ticket(next: &AtomicUsize, serving: &AtomicUsize) {
    let mine = next.fetch_add(1, Relaxed);
    while serving.load(Acquire) != mine {}
}

#[no_mangle]
pub fn spin_ring(head: &AtomicUsize, tail: &AtomicUsize) {
    while head.load(Acquire) == tail.load(Acquire) {}
}

#[no_mangle]
pub fn spin_compare_and_swap_pause(lock: &AtomicBool) {
    while lock.compare_exchange_weak(false, true, Acquire, Relaxed).is_err() {
        spin_loop();
    }
}

#[no_mangle]
pub fn try_swap(lock: &AtomicBool) {
    while lock.swap(true, Acquire) {}
}

#[no_mangle]
pub fn try_compare_and_swap(lock: &AtomicBool) {
    while lock.compare_exchange(false, true, Acquire, Relaxed).is_err() {}
}

#[no_mangle]
pub fn try_mutex(mutex: &Mutex<u64>) {
    loop {
        if let Ok(mut count) = mutex.try_lock() {
            *count += 1;
            return;
        }
    }
}

#[no_mangle]
pub fn atomic_double_it(value: &AtomicUsize) {
    let mut seen = value.load(Relaxed);
    while let Err(found) = value.compare_exchange_weak(seen, seen.wrapping_mul(2), Relaxed, Relaxed) {
        seen = found;
    }
}

#[no_mangle]
pub fn work_chase(next: &[AtomicUsize], mut at: usize) -> usize {
    while at != 0 {
        at = next[at].load(Relaxed);
    }
    at
}

#[no_mangle]
pub fn work_search(keys: &[u64], key: u64) -> bool {
    for i in 0..keys.len() {
        if keys[i] == key {
            return true;
        }
    }
    false
}

#[no_mangle]
pub fn work_until_stopped(stop: &AtomicBool, mut x: u64) -> u64 {
    while !stop.load(Relaxed) {
        x = x.wrapping_mul(6364136223846793005).wrapping_add(1);
    }
    x
}
