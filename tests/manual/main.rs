//! Runs one of the manual's examples, such as `docs/maps.md:24`. With no argument, lists them.

use std::error::Error;

type Run = fn() -> Result<(), Box<dyn Error>>;

include!(concat!(env!("OUT_DIR"), "/examples.rs"));

fn main() -> Result<(), Box<dyn Error>> {
    let Some(wanted) = std::env::args().nth(1) else {
        EXAMPLES.iter().for_each(|(place, _)| println!("{place}"));
        return Ok(());
    };
    let (_, run) = EXAMPLES.iter().find(|(place, _)| *place == wanted).ok_or("no such example")?;
    run()
}

/// Each example returns the error that suits it.
fn boxed(result: Result<(), impl Into<Box<dyn Error>>>) -> Result<(), Box<dyn Error>> {
    result.map_err(Into::into)
}
