//! A product's name as words, so that spacing, case and punctuation do not matter.

/// What follows these describes the driver, and its numbers are not the GPU's.
const DRIVERS: [&str; 7] = ["opengl", "direct", "drm", "llvm", "pcie", "wddm", "vs"];

/// Runs of letters and runs of digits, in lower case: `Mali-G52 MC2` is `mali g 52 mc 2`.
pub(in crate::tier) struct Name(Vec<String>);

/// The words that follow a keyword.
#[derive(Clone, Copy)]
pub(in crate::tier) struct Words<'a>(&'a [String]);

impl Name {
    pub fn new(text: &str) -> Self {
        let text = text.to_ascii_lowercase().replace("(tm)", " ").replace("(r)", " ");
        let kind = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_alphabetic());
        let runs = text.as_bytes().chunk_by(|a, b| kind(a) == kind(b));
        let words = runs.filter(|run| run[0].is_ascii_alphanumeric());
        Self(words.map(|word| word.iter().copied().map(char::from).collect()).collect())
    }

    /// What follows the first of some words, which spaces part, up to any word on the driver.
    pub fn after(&self, phrase: &str) -> Option<Words<'_>> {
        let rest = Words(&self.0).after(phrase)?.0;
        let end = rest.iter().position(|word| DRIVERS.contains(&word.as_str()));
        Some(Words(&rest[..end.unwrap_or(rest.len())]))
    }
}

impl<'a> Words<'a> {
    /// Empty past the end.
    pub fn word(self, place: usize) -> &'a str {
        self.0.get(place).map_or("", String::as_str)
    }

    pub fn after(self, phrase: &str) -> Option<Self> {
        let length = phrase.split(' ').count();
        let at = self.0.windows(length).position(|words| words.iter().eq(phrase.split(' ')))?;
        Some(Self(&self.0[at + length..]))
    }

    pub fn has(self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.after(phrase).is_some())
    }

    /// The first number.
    pub fn number(self) -> Option<u32> {
        self.0.iter().find_map(|word| word.parse().ok())
    }

    /// The number that comes straight after the first of these words to have one.
    pub fn number_after(self, words: &[&str]) -> Option<u32> {
        self.0.windows(2).find_map(|pair| {
            words.contains(&pair[0].as_str()).then(|| pair[1].parse().ok()).flatten()
        })
    }
}
