//! The server and publishing, against real sockets on loopback.

mod desk;
mod serve;
