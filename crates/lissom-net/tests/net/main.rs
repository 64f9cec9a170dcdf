//! The server and publishing, against real sockets on loopback.

mod desk;
mod fuzz;
mod guards;
mod kills;
mod publish;
mod serve;
mod studio;
#[path = "../../../lissom-build/tests/pipeline/fuzz/trials/mod.rs"]
mod trials;
