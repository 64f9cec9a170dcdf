//! The WebAssembly modules behind the npm package. Each feature is built into one of its own.
//!
//! Nothing is decided here. Numbers from JavaScript become the runtime's types, and its errors
//! become exceptions.

#[cfg(feature = "astc")]
mod astc;
#[cfg(feature = "audio")]
mod audio;
#[cfg(any(feature = "core", feature = "skeleton"))]
mod handles;
#[cfg(target_arch = "wasm32")]
mod heap;
#[cfg(feature = "path")]
mod path;
#[cfg(feature = "reddot")]
mod reddot;
#[cfg(feature = "skeleton")]
mod skeleton;
#[cfg(feature = "core")]
mod stage;
#[cfg(feature = "stream")]
mod stream;
#[cfg(feature = "tier")]
mod tier;

use wasm_bindgen::prelude::*;

/// An error on its way to being thrown.
pub struct Fault(JsValue);

impl<Reason: std::error::Error> From<Reason> for Fault {
    #[inline(never)]
    fn from(reason: Reason) -> Self {
        Self(JsError::new(&reason.to_string()).into())
    }
}

impl From<Fault> for JsValue {
    fn from(fault: Fault) -> Self {
        fault.0
    }
}

type Result<T = ()> = std::result::Result<T, Fault>;
