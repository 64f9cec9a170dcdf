//! Generated inputs that have the same make-up at every size.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use fastrand::Rng;
use image::{Rgba, RgbaImage, imageops};

const FILES_IN_A_FOLDER: usize = 200;
const SHEET_CELL_PX: u32 = 128;

/// A lit, grainy ball with a soft edge, on nothing.
fn sprite(side: u32, rng: &mut Rng) -> RgbaImage {
    let (colour, radius) = ([(); 3].map(|()| 60.0 + 180.0 * rng.f32()), 0.35 + 0.13 * rng.f32());
    RgbaImage::from_fn(side, side, |x, y| {
        let [x, y] = [x, y].map(|along| (along as f32 + 0.5) / side as f32 - 0.5);
        let alpha = ((radius - x.hypot(y)) * side as f32).clamp(0.0, 1.0);
        let light = (0.8 - 0.5 * x - 0.6 * y + 0.06 * rng.f32()) * alpha.ceil();
        let [red, green, blue] = colour.map(|level| (level * light) as u8);
        Rgba([red, green, blue, (alpha * 255.0) as u8])
    })
}

/// Writes a game of distinct files: a tenth of them sprites in `art`, and the rest JSON and text.
/// Returns their paths.
pub fn game(folder: &Path, files: usize, rng: &mut Rng) -> Result<Vec<String>> {
    let write = |number: usize| {
        let (kind, extension) = match number % 10 {
            0 => ("art", "png"),
            1..5 => ("data", "json"),
            _ => ("text", "txt"),
        };
        let path = format!("{kind}/{:04}/{number}.{extension}", number / FILES_IN_A_FOLDER);
        let file = folder.join(&path);
        fs::create_dir_all(file.parent().expect("it lies in a folder"))?;
        let cells = Vec::from_iter((0..rng.usize(20..200)).map(|_| rng.u16(..999)));
        match extension {
            "png" => sprite(32, rng).save(file)?,
            "json" => fs::write(file, serde_json::to_string_pretty(&cells)?)?,
            _ => fs::write(file, format!("Line {number}: {cells:?}"))?,
        }
        Ok(path)
    };
    (0..files).map(write).collect()
}

/// Writes a square sheet of sprites.
pub fn sheet(file: &Path, side: u32, rng: &mut Rng) -> Result<()> {
    let mut sheet = RgbaImage::new(side, side);
    let corners = || (0..i64::from(side)).step_by(SHEET_CELL_PX as usize);
    for (x, y) in corners().flat_map(|y| corners().map(move |x| (x, y))) {
        imageops::replace(&mut sheet, &sprite(SHEET_CELL_PX, rng), x, y);
    }
    Ok(sheet.save(file)?)
}

/// Writes plucked notes as 16-bit stereo WAV at 44.1 kHz.
pub fn music(file: &Path, seconds: u32, rng: &mut Rng) -> Result<()> {
    const RATE_HZ: u32 = 44_100;
    const NOTE_FRAMES: u32 = RATE_HZ / 4;
    let mut out = BufWriter::new(File::create(file)?);
    let data_bytes = 4 * RATE_HZ * seconds;
    let text = |text: &[u8; 4]| u32::from_le_bytes(*text);
    let (pcm_in_stereo, frame_and_sample_size) = (1 | 2 << 16, 4 | 16 << 16);
    let start = [text(b"RIFF"), 36 + data_bytes, text(b"WAVE"), text(b"fmt "), 16, pcm_in_stereo];
    let rest = [RATE_HZ, 4 * RATE_HZ, frame_and_sample_size, text(b"data"), data_bytes];
    start.iter().chain(&rest).try_for_each(|word| out.write_all(&word.to_le_bytes()))?;
    for _ in 0..4 * seconds {
        // Karplus and Strong's string: a loop of noise that is smoothed each time round.
        let mut string = Vec::from_iter((0..rng.usize(60..400)).map(|_| rng.i16(-9000..9000)));
        for frame in 0..NOTE_FRAMES as usize {
            let [here, next] = [frame, frame + 1].map(|at| at % string.len());
            string[here] = string[here].midpoint(string[next]);
            out.write_all([string[here], string[next] / 2].map(i16::to_le_bytes).as_flattened())?;
        }
    }
    Ok(out.flush()?)
}

/// Writes a red-dot table in which each row has up to ten children.
pub fn table(file: &Path, rows: usize) -> Result<()> {
    let row = |id: usize| format!("{id},Dot {id},{}\n", (id + 8) / 10);
    Ok(fs::write(file, format!("id,name,parent\n{}", String::from_iter((1..=rows).map(row))))?)
}

/// Writes a web game that shows its screen once it has fetched so many files.
pub fn page(folder: &Path, files: usize) -> Result<()> {
    (0..files).try_for_each(|number| fs::write(folder.join(format!("{number}.json")), "[ ]"))?;
    let page = format!(
        "<!doctype html><canvas id=view width=600 height=400></canvas><script type=module>
        await Promise.all(Array.from({{ length: {files} }}, (_, at) => fetch(at + '.json')));
        view.getContext('2d').fillRect(100, 100, 400, 200);
        </script>"
    );
    Ok(fs::write(folder.join("index.html"), page)?)
}
