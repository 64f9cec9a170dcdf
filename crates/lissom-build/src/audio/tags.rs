//! A sound's text tags, under the names that Vorbis comments give them.

use encoding_rs::WINDOWS_1252;
use lissom_format::sound::ogg;

use crate::Fault;

/// The comment that marks an Ogg file as Lissom's work.
const MARK: &str = "LISSOM";

/// Comments that hold cover art in Base64.
const PICTURES: [&str; 3] = ["METADATA_BLOCK_PICTURE", "COVERART", "COVERARTMIME"];

/// The tag in which iTunes states one encoding's delay and padding.
const APPLE_GAPLESS: &str = "iTunSMPB";

/// The common tags: Vorbis comment name, ID3 frame, WAV `INFO` chunk.
pub(super) const COMMON_NAMES: [(&str, &str, &[u8; 4]); 7] = [
    ("TITLE", "TIT2", b"INAM"),
    ("ARTIST", "TPE1", b"IART"),
    ("ALBUM", "TALB", b"IPRD"),
    ("COPYRIGHT", "TCOP", b"ICOP"),
    ("GENRE", "TCON", b"IGNR"),
    ("DATE", "TDRC", b"ICRD"),
    ("TRACKNUMBER", "TRCK", b"ITRK"),
];

/// Names and values, in the file's order. Names ignore case and may repeat.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Tags(pub Vec<(String, String)>);

impl Tags {
    /// Parses the comment list that Vorbis and Opus share, from its vendor string on.
    pub fn from_comments(list: &[u8]) -> Result<Self, Fault> {
        let mut tags = Self::default();
        for comment in ogg::comments(list)? {
            let comment = decode_text(comment);
            let (name, value) = comment.split_once('=').unwrap_or((&comment, ""));
            tags.push(name, value);
        }
        Ok(tags)
    }

    /// The inverse of [`Self::from_comments`].
    pub fn to_comments(&self, vendor: &str) -> Vec<u8> {
        let count = |count: usize| (count as u32).to_le_bytes();
        let counted = |text: &str| [&count(text.len()), text.as_bytes()].concat();
        let mut list = counted(vendor);
        list.extend(count(self.0.len()));
        list.extend(self.0.iter().flat_map(|(name, value)| counted(&format!("{name}={value}"))));
        list
    }

    pub fn push(&mut self, name: &str, value: &str) {
        // C libraries end a string at its first zero.
        let clean = |text: &str| text.trim_end_matches('\0').replace('\0', " ");
        self.0.push((clean(name), clean(value)));
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        let mut tags = self.0.iter();
        tags.find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// Removes Lissom's mark, and says whether there was one.
    pub fn take_mark(&mut self) -> bool {
        let marked = self.get(MARK).is_some();
        self.remove(&[MARK]);
        marked
    }

    pub fn with_mark(&self) -> Self {
        let mut marked = self.clone();
        marked.push(MARK, "1");
        marked
    }

    pub fn has_apple_gapless(&self) -> bool {
        self.get(APPLE_GAPLESS).is_some()
    }

    /// The tags for a file of another format: no cover art, and none that would now be false.
    pub fn for_new_format(&self) -> Self {
        let mut tags = self.clone();
        tags.remove(&PICTURES);
        tags.remove(&[APPLE_GAPLESS, "ENCODER"]);
        tags
    }

    fn remove(&mut self, names: &[&str]) {
        self.0.retain(|(name, _)| !names.iter().any(|other| other.eq_ignore_ascii_case(name)));
    }
}

/// Reads UTF-8, or else the code page that old Windows editors wrote.
pub(super) fn decode_text(bytes: &[u8]) -> String {
    match str::from_utf8(bytes) {
        Ok(text) => text.to_owned(),
        Err(_) => WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned(),
    }
}
