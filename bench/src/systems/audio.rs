//! The time-stretcher beside SoundTouch, and the mixer's load in WebAssembly.

use std::fs;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use lissom::audio::{Frame, Mixer, Play, Settings, Sound};

use super::spectrum;
use crate::figures::Figures;
use crate::{Arguments, cost, games};

const EXTENSIONS: [&str; 4] = ["mp3", "ogg", "opus", "wav"];
const SPEEDS: [f32; 6] = [0.25, 0.5, 0.75, 1.5, 2.0, 4.0];
const RATE_HZ: u32 = 44_100;
const REEL_FRAMES: usize = 20 * RATE_HZ as usize;
const TUNES: usize = 4;
const EFFECTS: usize = 31;

pub fn measure(arguments: &Arguments, figures: &mut Figures) -> Result<()> {
    let (tunes, effects) = material(arguments)?;
    stretch(&reels(&tunes, &effects)?, figures)?;
    load("audio-simd", "", &tunes, &effects, figures)?;
    load("audio", "_no_simd", &tunes, &effects, figures)
}

/// Some sounds that are long enough to be streamed, and some that are not.
fn material(arguments: &Arguments) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let mut folders = arguments.inputs.clone();
    if folders.iter().all(|input| games::files(input, &EXTENSIONS).is_empty()) {
        folders = games::ALL.into_iter().map(games::fetch).collect::<Result<_>>()?;
    }
    let mut files: Vec<_> =
        folders.iter().flat_map(|folder| games::files(folder, &EXTENSIONS)).collect();
    fastrand::Rng::with_seed(arguments.seed).shuffle(&mut files);
    let (mut tunes, mut effects) = (Vec::new(), Vec::new());
    for file in files {
        match Sound::stream(fs::read(&file)?).map(|sound| sound.duration_s()) {
            Ok(10.0..) => tunes.push(file),
            Ok(_) => effects.push(file),
            Err(error) => eprintln!("{}: {error}", file.display()),
        }
    }
    ensure!(!tunes.is_empty() || !effects.is_empty(), "no sound could be read");
    tunes.truncate(TUNES);
    effects.truncate(EFFECTS);
    Ok((tunes, effects))
}

/// Up to 20 s of each tune, and the effects end to end, so that starting a program counts for little.
fn reels(tunes: &[PathBuf], effects: &[PathBuf]) -> Result<Vec<Vec<Frame>>> {
    let excerpt = |file: &PathBuf| Ok(play(Sound::load(fs::read(file)?)?, 1.0, REEL_FRAMES)?);
    let mut reels = tunes.iter().map(excerpt).collect::<Result<Vec<_>>>()?;
    let effects = effects.iter().map(excerpt).collect::<Result<Vec<_>>>()?.concat();
    let count = effects.len().div_ceil(REEL_FRAMES).max(1);
    reels.extend(effects.chunks(effects.len().div_ceil(count).max(1)).map(<[_]>::to_vec));
    Ok(reels)
}

fn play(sound: Sound, speed: f32, most_frames: usize) -> Result<Vec<Frame>, lissom::Error> {
    let (mut mixer, mut renderer) =
        Mixer::new(Settings { sample_rate_hz: RATE_HZ, max_voices: 1 })?;
    let frames = (sound.duration_s() * f64::from(RATE_HZ) / f64::from(speed)) as usize;
    let sound = mixer.add(sound)?;
    mixer.play(sound, Play { speed, ..Play::default() })?;
    Ok(mixer.record(&mut renderer, frames.min(most_frames)))
}

/// Both go from one 16-bit WAV file to another.
fn stretch(reels: &[Vec<Frame>], figures: &mut Figures) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let [input, ours, theirs] =
        ["in.wav", "ours.wav", "theirs.wav"].map(|name| folder.path().join(name));
    // For each speed, and for Lissom and then SoundTouch.
    let [mut cpu_s, mut distance_db] = [[[0.0; 2]; SPEEDS.len()]; 2];
    for reel in reels {
        write_wav(&input, reel)?;
        for (index, speed) in SPEEDS.into_iter().enumerate() {
            let (written, own_s) = cost::of_work(|| {
                write_wav(&ours, &play(Sound::decode(fs::read(&input)?)?, speed, usize::MAX)?)
            });
            written?;
            let mut peer = Command::new("soundstretch");
            peer.args([&input, &theirs]).arg(format!("-tempo={}", (speed - 1.0) * 100.0));
            let peer_s = cost::of_command(peer.stderr(Stdio::null()))?.cpu_s;
            for (side, (file, spent_s)) in
                [(&ours, own_s), (&theirs, peer_s)].into_iter().enumerate()
            {
                let heard = play(Sound::decode(fs::read(file)?)?, 1.0, usize::MAX)?;
                cpu_s[index][side] += spent_s;
                distance_db[index][side] +=
                    spectrum::distance_db(reel, &heard, speed) / reels.len() as f64;
            }
        }
    }
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let ratios = cpu_s.map(|[own, peer]| peer / own);
    figures.set("stretch_vs_soundtouch", mean(&ratios.map(f64::ln)).exp());
    figures.set("stretch_distance_db", mean(&distance_db.map(|[own, _]| own)));
    figures.set("soundtouch_distance_db", mean(&distance_db.map(|[_, peer]| peer)));
    for ((speed, ratio), [own, peer]) in SPEEDS.into_iter().zip(ratios).zip(distance_db) {
        figures.set(&format!("stretch_vs_soundtouch_{speed}x"), ratio);
        figures.set(&format!("stretch_distance_db_{speed}x"), own);
        figures.set(&format!("soundtouch_distance_db_{speed}x"), peer);
    }
    Ok(())
}

fn write_wav(path: &Path, frames: &[Frame]) -> Result<()> {
    let bytes = frames.len() as u32 * 4;
    let name = |name: &[u8; 4]| u32::from_le_bytes(*name);
    let (pcm_stereo, four_bytes_of_16_bits) = (2 << 16 | 1, 16 << 16 | 4);
    let format = [name(b"fmt "), 16, pcm_stereo, RATE_HZ, RATE_HZ * 4, four_bytes_of_16_bits];
    let header =
        [&[name(b"RIFF"), bytes + 36, name(b"WAVE")][..], &format, &[name(b"data"), bytes]];
    let mut file = BufWriter::new(fs::File::create(path)?);
    let header: Vec<_> = header.concat().into_iter().flat_map(u32::to_le_bytes).collect();
    file.write_all(&header)?;
    for part in frames.as_flattened().chunks(1 << 15) {
        // Adding this leaves the nearest whole number in the low bits, with no slow conversion.
        let round =
            |sample: &f32| ((sample * 32_768.0 + 12_582_912.0).to_bits() as u16).to_le_bytes();
        file.write_all(part.iter().map(round).collect::<Vec<_>>().as_flattened())?;
    }
    Ok(file.flush()?)
}

/// Runs `bench/audio.mjs` on one tune and the effects.
fn load(
    module: &str,
    suffix: &str,
    tunes: &[PathBuf],
    effects: &[PathBuf],
    figures: &mut Figures,
) -> Result<()> {
    let sounds =
        tunes.iter().chain(effects).take(1).chain(effects.iter().chain(tunes).take(EFFECTS));
    let arguments: Vec<_> =
        [module.as_ref()].into_iter().chain(sounds.map(PathBuf::as_path)).collect();
    for (name, value) in crate::figures::from_node("audio.mjs", &arguments)? {
        figures.set(&(name + suffix), value);
    }
    Ok(())
}
