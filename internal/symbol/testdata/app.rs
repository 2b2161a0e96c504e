extern "C" {
    fn mark() -> i32;
}
static mut SINK: i32 = 0;

mod store {
    pub struct Cache<T>(pub T);

    impl<T> Cache<T> {
        #[inline(always)]
        pub fn get(&self) {
            unsafe { crate::SINK += crate::mark() } // @get
        }
    }

    impl<T> Drop for Cache<T> {
        #[inline(never)]
        fn drop(&mut self) {
            self.get(); // @drop
        }
    }
}

#[inline(never)]
fn apply<F: Fn()>(f: F) {
    f();
}

fn main() {
    drop(store::Cache(1u8));
    apply(|| unsafe { SINK -= mark() }); // @closure
    std::process::exit(unsafe { SINK });
}
