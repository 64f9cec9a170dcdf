//! How SSIMULACRA2 weighs its 108 terms and turns their sum into a score.
//!
//! The numbers are those of Jon Sneyers' SSIMULACRA 2.1. Weights under 0.003 are left out: together
//! they move a score by about a hundredth of a point, and without them five planes need no work.

/// The weights of one channel at one scale.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Terms {
    /// For the mean of three maps: structural error, added detail and lost detail.
    pub mean: [f32; 3],
    /// For the 4-norm of the same maps, which the worst places dominate.
    pub peak: [f32; 3],
}

const fn terms(mean: [f32; 3], peak: [f32; 3]) -> Terms {
    Terms { mean, peak }
}

const NONE: [f32; 3] = [0.0; 3];

const TERMS: [Terms; 18] = [
    terms(NONE, NONE),
    terms(NONE, [1.104_172_6, 0.0, 0.0]),
    terms(NONE, [1.842_245_6, 11.441_173, 0.0]),
    terms(NONE, [1.878_759_5, 10.949_07, 0.0]),
    terms([0.0, 0.967_793_7, 0.0], [0.0, 0.998_176_7, 0.0]),
    terms(NONE, NONE),
    terms(NONE, [7.466_89, 0.0, 17.445_834]),
    terms(NONE, [6.683_678, 0.0, 1.027_89]),
    terms([225.205_15, 0.0, 0.0], [19.213_238, 0.0, 0.0]),
    terms([176.393_17, 0.0, 0.0], [24.433_01, 0.285_208, 0.0]),
    terms(NONE, [34.779_064, 44.835_625, 0.0]),
    terms(NONE, NONE),
    terms(NONE, NONE),
    terms(NONE, NONE),
    terms(NONE, NONE),
    terms(NONE, [8.826_983, 23.192_433, 0.0]),
    terms([95.108_05, 0.986_397_8, 0.983_438_3], [0.0, 171.266_72, 0.980_785_9]),
    terms(NONE, NONE),
];

impl Terms {
    /// The weights for X, Y and B at each scale of an image, finest first.
    ///
    /// The reference reads its table straight through, so an image too small for all six scales
    /// gets other rows for Y and B. A score must match the reference, so this does the same.
    pub fn for_size(width: usize, height: usize) -> Vec<[Terms; 3]> {
        let side = width.min(height);
        let scales = 2 + (1..5).take_while(|halvings| side.div_ceil(1 << halvings) >= 8).count();
        (0..scales).map(|scale| [0, 1, 2].map(|channel| TERMS[channel * scales + scale])).collect()
    }

    pub fn count(&self) -> bool {
        *self != Self::default()
    }
}

/// The score, 100 at best, for a weighted sum of terms.
pub(crate) fn score(damage: f32) -> f32 {
    let sum = damage * 0.956_238_3;
    let curved = sum * (2.326_765_6 + sum * (-0.020_884_521 + sum * 6.248_497e-5));
    100.0 - 10.0 * curved.powf(0.627_633_6)
}

/// The weighted sum that gives `wanted` as its score.
pub(crate) fn damage(wanted: f32) -> f32 {
    let (mut low, mut high) = (0.0, 50.0);
    for _ in 0..24 {
        let middle = (low + high) / 2.0;
        *if score(middle) >= wanted { &mut low } else { &mut high } = middle;
    }
    low
}
