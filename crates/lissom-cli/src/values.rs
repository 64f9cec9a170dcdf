//! Values that several flags take, each read in one way.

use std::error::Error;
use std::fmt::Display;
use std::str::FromStr;

use bytesize::ByteSize;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use lissom_net::serve::Throttle;

/// A network, as [`Throttle`] spells it. A bare number is Mbit/s.
pub fn link(text: &str) -> lissom_net::Result<Throttle> {
    match text.parse::<f64>() {
        Ok(_) => format!("{text}Mbit/s").parse(),
        Err(_) => text.parse(),
    }
}

/// The rate of a [`link`].
pub fn bytes_per_second(text: &str) -> anyhow::Result<u64> {
    let bits = link(text)?.bits_per_second;
    anyhow::ensure!(
        (1e4..=1e11).contains(&bits),
        "give a rate from 10kbit/s to 100Gbit/s, as in 2.5Mbit/s"
    );
    Ok((bits / 8.0) as u64)
}

/// A size in bytes.
pub fn bytes(text: &str) -> Result<u64, &'static str> {
    let size = text.parse::<ByteSize>();
    size.map(|size| size.0).map_err(|_| "give a size such as 500kB, 30MB or 4MiB")
}

/// One of a few choices, which help, errors and completions then list.
pub fn one_of<T>(choices: &[T]) -> impl TypedValueParser<Value = T> + use<T>
where
    T: FromStr<Err: Into<Box<dyn Error + Send + Sync>>> + Display + Clone + Send + Sync + 'static,
{
    let words = choices.iter().map(|choice| &*choice.to_string().leak());
    PossibleValuesParser::new(words).try_map(|word| word.parse::<T>())
}
