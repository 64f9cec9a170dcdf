#![allow(missing_docs)]
#[macro_export]
macro_rules! tune {
    ($n:literal, $d:expr) => {{
        static V: std::sync::LazyLock<f32> = std::sync::LazyLock::new(|| {
            std::env::var(concat!("T_", $n)).map_or($d, |v| v.parse().unwrap())
        });
        *V
    }};
}
pub static PROBES: std::sync::atomic::AtomicU64 = std::sync::atomic::AtomicU64::new(0);
thread_local! { pub static LOG: std::cell::RefCell<String> = Default::default(); }
