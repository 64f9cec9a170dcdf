//! SSIMULACRA2's Gaussian window, applied to a stream of rows.
//!
//! The reference runs a recursive filter (Charalampidis, 2016). Its response is exactly nine taps
//! long, and applying those directly vectorises in both directions.

/// Rows or columns that the window reaches on each side.
pub(super) const RADIUS: usize = 4;
const SPAN: usize = 2 * RADIUS + 1;
const TAPS: [f32; RADIUS + 1] =
    [0.264_621_1, 0.212_928_6, 0.109_335_37, 0.036_011_115, 0.009_414_368];

/// Blurs one plane, `RADIUS` rows behind its input. Beyond the plane's edges lies zero.
pub(super) struct Blur {
    width: usize,
    padded: Vec<f32>,
    recent: Vec<f32>,
    rows_pushed: usize,
}

impl Blur {
    pub fn new(width: usize) -> Self {
        let (padded, recent) = (vec![0.0; width + SPAN - 1], vec![0.0; SPAN * width]);
        Self { width, padded, recent, rows_pushed: 0 }
    }

    /// Takes the next row, and writes the blurred row `RADIUS` above it.
    #[inline(always)]
    pub fn push(&mut self, row: impl Iterator<Item = f32>, blurred: &mut [f32]) {
        let width = self.width;
        for (slot, value) in self.padded[RADIUS..][..width].iter_mut().zip(row) {
            *slot = value;
        }
        let newest = &mut self.recent[self.rows_pushed % SPAN * width..][..width];
        convolve(|tap| &self.padded[tap..], newest);
        self.rows_pushed += 1;
        convolve(
            |tap| &self.recent[(self.rows_pushed + tap) % SPAN * width..],
            &mut blurred[..width],
        );
    }
}

#[inline(always)]
fn convolve<'a>(input: impl Fn(usize) -> &'a [f32], output: &mut [f32]) {
    let tap = |index| &input(index)[..output.len()];
    let rows = [tap(0), tap(1), tap(2), tap(3), tap(4), tap(5), tap(6), tap(7), tap(8)];
    for (x, out) in output.iter_mut().enumerate() {
        let pair = |reach: usize| TAPS[reach] * (rows[RADIUS - reach][x] + rows[RADIUS + reach][x]);
        *out = TAPS[0] * rows[RADIUS][x] + (pair(1) + pair(2)) + (pair(3) + pair(4));
    }
}
