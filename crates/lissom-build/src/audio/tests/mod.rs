//! The module's promises, tested through its public functions on sounds made here.

mod bad_input;
mod convert;
mod files;
mod playback;
mod shrink;
mod signal;
mod wav;
