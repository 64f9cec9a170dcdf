//! iPhones and iPads by model, since they hide their GPU, their frequency and their memory.

use super::gpu::{Name, apple_chip, step};

/// The least that a model has.
#[derive(Clone, Copy)]
pub(super) struct Device {
    pub chip_score: f32,
    pub memory_mb: u32,
}

/// Reads an identifier such as `iPhone14,2`, else a name such as `iPhone 13`, else the screen.
pub(super) fn device(model: &str, screen_pt: Option<u32>) -> Option<Device> {
    let (chip, memory_gb) = match (identifier(model, "iphone"), identifier(model, "ipad")) {
        // From the iPhone 5s, which is iPhone6,1 and has an A7, the numbers go up together.
        (Some(major), _) => iphone(major.saturating_add(1)),
        (_, Some(major)) => step(IPADS, major),
        _ => iphone(chip_by_name(&Name::new(model), screen_pt)?),
    };
    Some(Device { chip_score: apple_chip(chip), memory_mb: memory_gb * 1024 })
}

/// From each major identifier on: the A-series chip, and gigabytes of memory.
const IPADS: &[(u32, (u32, u32))] = &[
    (0, (7, 1)),
    (5, (8, 2)),
    (6, (9, 2)),
    (7, (10, 2)),
    (8, (13, 4)),
    (11, (12, 3)),
    (12, (13, 3)),
    (13, (14, 4)),
    (14, (15, 4)),
    (15, (16, 6)),
    (16, (17, 8)),
];

/// From each chip on: the gigabytes that its usual iPhone has.
const IPHONE_MEMORY: &[(u32, u32)] = &[(0, 1), (9, 2), (12, 3), (13, 4), (16, 6), (17, 8)];

/// From each screen height on: the chip of the first iPhone that had it. A zoomed display only
/// makes a screen seem smaller, and so older. Those under 812 span too many years to say.
const SCREENS: &[(u32, u32)] = &[
    (812, 11),
    (844, 14),
    (852, 16),
    (874, 18),
    (896, 12),
    (912, 19),
    (926, 14),
    (932, 16),
    (956, 18),
];

fn iphone(chip: u32) -> (u32, u32) {
    (chip, step(IPHONE_MEMORY, chip))
}

/// The 14 of `iPhone14,2`.
fn identifier(model: &str, family: &str) -> Option<u32> {
    let model = model.to_ascii_lowercase();
    model.split(family).skip(1).find_map(|rest| rest.split_once(',')?.0.parse().ok())
}

fn chip_by_name(name: &Name, screen_pt: Option<u32>) -> Option<u32> {
    let rest = name.after("iphone")?;
    let by_screen = screen_pt.filter(|&side| side >= SCREENS[0].0).map(|side| step(SCREENS, side));
    match (rest.word(0), rest.word(1)) {
        ("x", _) => Some(11),
        ("xs" | "xr", _) => Some(12),
        ("air", _) => Some(19),
        ("6", "s") => Some(9),
        ("se", _) => Some(step(
            &[(0, 9), (2, 13), (3, 15), (2016, 9), (2020, 13), (2022, 15)],
            rest.number().unwrap_or(0),
        )),
        (word, _) => match word.parse::<u32>() {
            Ok(number @ ..=6) => Some(number + 2),
            Ok(number @ 7..=10) => Some((number + 3).min(11)),
            Ok(number @ (14 | 15)) => Some(number + 1),
            Ok(number) => Some(number.saturating_add(2)),
            Err(_) => by_screen,
        },
    }
}
