use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

#[inline(never)]
fn culprit(total: &mut u64) {
    let start = Instant::now();
    while start.elapsed() < Duration::from_millis(500) {
        *total += 1;
    }
}

fn main() {
    let total = Arc::new(Mutex::new(0));
    let shared = Arc::clone(&total);
    let mut guard = total.lock().unwrap();
    let victim = std::thread::spawn(move || *shared.lock().unwrap() += 1);
    culprit(&mut guard);
    drop(guard);
    victim.join().unwrap();
}
