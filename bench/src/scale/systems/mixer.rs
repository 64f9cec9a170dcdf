//! The mixer on an MP3 of 15 seconds, of six minutes and of an hour.
//!
//! Opening and playing count seconds of the sound. A start in the middle of it counts as one.

use anyhow::{Context, Result, ensure};
use lissom::audio::{Mixer, Play, Settings, Sound};
use lissom_format::sound::mp3::Mp3File;

use super::{Growth, Jobs, in_node, in_rounds};
use crate::Arguments;
use crate::figures::Figures;

const LENGTHS_S: [usize; 3] = [15, 360, 3600];
const STARTS: usize = 100;

pub fn measure(_: &Arguments, figures: &mut Figures) -> Result<Vec<Growth>> {
    let tone = std::fs::read(crate::root().join("tests/audio/sounds/tone.mp3"))?;
    let frames: Vec<_> = Mp3File::open(&tone)?.frames.collect();
    let once = frames.concat();
    let once_s = Sound::stream(once.clone())?.duration_s();
    let files = LENGTHS_S.map(|length_s| once.repeat((length_s as f64 / once_s).ceil() as usize));

    let mut jobs = in_rounds(5, &files, |jobs, file| open_and_seek(jobs, file))?;
    let mut drift_s = 0.0_f64;
    jobs.extend(in_rounds(1, &files, |jobs, file| {
        for (name, speed) in [("rust_mixer_stream", 1.0), ("rust_mixer_stretch", 3.7)] {
            drift_s = drift_s.max(play_through(jobs, name, file, speed)?);
        }
        Ok(())
    })?);
    figures.set("mixer_drift_ms", drift_s * 1000.0);
    jobs.extend(in_node("mixer", &files.each_ref().map(Vec::as_slice), figures)?);
    Ok(jobs)
}

fn open_and_seek(jobs: &mut Jobs, file: &[u8]) -> Result<()> {
    let (length_s, file) = (Sound::load(file)?.duration_s(), file.to_vec());
    let sound =
        jobs.time("rust_mixer_open", (length_s as usize, "second"), || Sound::load(file))?;
    let (mut mixer, mut renderer) = Mixer::new(Settings { max_voices: 1, ..Settings::default() })?;
    let sound = mixer.add(sound)?;
    jobs.time("rust_mixer_seek", (STARTS, "start"), || {
        for start in 0..STARTS {
            let start_s = length_s * start as f64 / STARTS as f64;
            mixer.play(sound, Play { start_s, ..Play::default() })?;
            mixer.record(&mut renderer, 1024);
        }
        Ok(())
    })
}

/// Gives how far the voice then is from where the clock puts it, in seconds of listening.
fn play_through(jobs: &mut Jobs, name: &'static str, file: &[u8], speed: f32) -> Result<f64> {
    let (sound, settings) = (Sound::load(file)?, Settings::default());
    let (mut mixer, mut renderer) = Mixer::new(settings)?;
    let heard_s = (sound.duration_s() / f64::from(speed)) as usize - 1;
    let played_s = heard_s as f64 * f64::from(speed);
    let sound = mixer.add(sound)?;
    let voice = mixer.play(sound, Play { speed, ..Play::default() })?.context("no voice")?;
    let mut second = vec![[0.0; 2]; settings.sample_rate_hz as usize];
    jobs.time(name, (played_s as usize, "second"), || {
        (0..heard_s).for_each(|_| mixer.record_into(&mut renderer, &mut second));
    });
    ensure!(second.iter().any(|[left, _]| left.abs() > 0.1), "{name} fell silent");
    Ok((mixer.position_s(voice).context("it ended early")? - played_s).abs() / f64::from(speed))
}
