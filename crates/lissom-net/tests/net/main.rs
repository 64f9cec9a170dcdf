//! The server and publishing, against real sockets on loopback.

mod desk;
mod guards;
mod kills;
mod publish;
mod serve;
mod studio;
