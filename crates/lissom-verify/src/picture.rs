//! A small picture of the screen, compared cell by cell.

/// The window's pixels to one of a picture's. Averaging hides the grain that codecs add.
pub(crate) const SHRINK: u32 = 4;
/// The side of a cell, in a picture's pixels.
const CELL: usize = 4;

#[derive(Clone, PartialEq)]
pub(crate) struct Picture {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<[u8; 3]>,
}

impl Picture {
    pub fn decode(file: &[u8]) -> Option<Self> {
        let mut decoder = png::Decoder::new(std::io::Cursor::new(file));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().ok()?;
        let mut bytes = vec![0; reader.output_buffer_size()?];
        let info = reader.next_frame(&mut bytes).ok()?;
        let pixels = bytes
            .chunks(info.color_type.samples())
            .map(|pixel| pixel.first_chunk().copied().unwrap_or([pixel[0]; 3]));
        Some(Self {
            width: info.width as usize,
            height: info.height as usize,
            pixels: pixels.collect(),
        })
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        let written = encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(self.pixels.as_flattened()));
        written.expect("memory takes any bytes");
        file
    }

    pub fn cells(&self) -> usize {
        self.width.div_ceil(CELL) * self.height.div_ceil(CELL)
    }

    /// The cell that a pixel is in.
    pub fn cell_at(&self, x: usize, y: usize) -> usize {
        (y / CELL) * self.width.div_ceil(CELL) + x / CELL
    }

    fn cell(&self, cell: usize) -> impl Iterator<Item = &[u8; 3]> {
        let across = self.width.div_ceil(CELL);
        let (left, top) = (cell % across * CELL, cell / across * CELL);
        let rows = self.pixels.chunks(self.width).skip(top).take(CELL);
        rows.flat_map(move |row| &row[left..row.len().min(left + CELL)])
    }

    /// How far a cell is from another picture's: the mean of each pixel's worst channel, in levels.
    pub fn distance(&self, other: &Self, cell: usize) -> u32 {
        if (self.width, self.height) != (other.width, other.height) {
            return u32::MAX;
        }
        let (mut sum, mut count) = (0, 0);
        for (a, b) in self.cell(cell).zip(other.cell(cell)) {
            sum += u32::from(a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2])));
            count += 1;
        }
        sum / count
    }

    /// A picture of this size in its commonest colour: the screen with nothing drawn on it.
    pub fn backdrop(&self) -> Self {
        let mut sorted = self.pixels.clone();
        sorted.sort_unstable();
        let commonest =
            sorted.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map_or([0; 3], |run| run[0]);
        Self { pixels: vec![commonest; self.pixels.len()], ..*self }
    }
}
