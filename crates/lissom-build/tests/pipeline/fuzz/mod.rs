//! Fuzzes each parser, and uses whatever it accepts.

mod played;
mod sources;
mod stored;
mod trials;
