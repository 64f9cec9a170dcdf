//! Plays a file with its pitch kept: `speakers FILE [SPEED]`.

use std::time::Duration;

use lissom::audio::{Play, Sound};
use lissom_host::speakers::Speakers;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let file = arguments.next().ok_or("usage: speakers FILE [SPEED]")?;
    let speed = arguments.next().map_or(Ok(1.0), |speed| speed.parse())?;
    let sound = Sound::load(std::fs::read(file)?)?;

    let speakers = Speakers::open(32)?;
    let sound = speakers.mixer().add(sound)?;
    speakers.mixer().play(sound, Play { speed, ..Play::default() })?;
    loop {
        if let Some(ended) = speakers.mixer().take_event() {
            return ended.error.map_or(Ok(()), |error| Err(error.into()));
        }
        std::thread::sleep(Duration::from_millis(50));
    }
}
