//! The GPUs of computers, which some tablets have too, on the same scale as those of phones.

use super::{Words, score};

pub(super) fn nvidia(name: Words) -> Option<f32> {
    if name.has(&["rtx", "titan", "tesla", "grid"]) {
        return Some(100.0);
    }
    if let Some(model) = name.number_after(&["gtx"]) {
        return Some(score(&[(0, 55), (400, 68), (600, 78), (900, 88), (1000, 96)], model));
    }
    if name.has(&["mx"]) {
        return Some(70.0);
    }
    if name.has(&["nvs", "fx"]) {
        return Some(25.0);
    }
    // Workstation cards start with a letter for their architecture.
    if name.number_after(&["k", "m", "p", "t", "a", "l"]).is_some() {
        return Some(78.0);
    }
    // The 6000 to 9000 series came before the 100s.
    Some(score(&[(0, 25), (400, 38), (700, 50), (1000, 70), (6000, 18)], name.number()?))
}

pub(super) fn radeon(name: Words) -> Option<f32> {
    if let Some(model) = name.number_after(&["hd"]).filter(|model| *model >= 1000) {
        // The thousands are the generation, and the hundreds the class.
        return Some(5.0 * (model / 1000).min(8) as f32 + 5.5 * (model / 100 % 10) as f32 - 14.0);
    }
    if let Some(cores @ ..16) = name.number_after(&["vega"]) {
        return Some(52.0 + 2.0 * cores as f32);
    }
    if name.has(&["rx", "pro", "vega", "vii", "fury"]) {
        return Some(92.0);
    }
    if let Some(class @ ..10) = name.number_after(&["r"]) {
        return Some(12.0 + 7.5 * class as f32);
    }
    match (name.word(0), name.word(1), name.number()) {
        // Those inside recent processors, such as the 780M and the 8060S, or with no number at all.
        (_, "m", Some(model @ ..1000)) => Some(if model % 100 >= 40 { 85.0 } else { 58.0 }),
        (_, "s", Some(_)) => Some(100.0),
        ("graphics", ..) => Some(66.0),
        _ if name.number_after(&["w", "d"]).is_some() => Some(70.0),
        (.., number) => number.map(|_| 30.0),
    }
}

pub(super) fn intel(name: Words) -> Option<f32> {
    let model = name.number_after(&["graphics", "p"]);
    Some(if name.has(&["arc"]) {
        90.0
    } else if name.has(&["xe"]) {
        76.0
    } else if name.has(&["iris"]) {
        60.0
    } else if name.has(&["gma", "accelerator", "chipset", "express", "ironlake", "g"]) {
        8.0
    } else if name.has(&["atom", "baytrail", "bay", "braswell", "cherryview", "broxton"]) {
        18.0
    } else if let Some(model) = model {
        // Three digits came after four. The last two of them are the class.
        #[rustfmt::skip]
        const MODELS: &[(u32, u8)] = &[
            (0, 22), (510, 36), (520, 47), (600, 28), (610, 38), (620, 50), (700, 56),
            (2000, 22), (4000, 32), (4400, 38), (5500, 43),
        ];
        score(MODELS, model)
    } else if name.has(&["uhd"]) {
        48.0
    } else if name.has(&["hd", "sandybridge", "ivybridge", "haswell"]) {
        26.0
    } else if name.has(&["graphics"]) {
        // The name of those in the newest processors.
        68.0
    } else {
        return None;
    })
}
