//! What a build did to each file. `docs/report.md` describes `report.json`.

mod delivery;
mod growth;
mod page;
mod pictures;
mod write;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use self::delivery::{Delivery, Forecast, Stall, TierTotals, Use};
pub use self::growth::Growth;
pub(crate) use self::write::{check_folder, retire, write};
use crate::astc::Block;
pub use crate::scan::LeftOut;
use crate::store::Blob;

/// The report's file name in its folder.
pub const FILE_NAME: &str = "report.json";
/// The version that is written, and the newest that can be read.
const VERSION: u32 = 1;

/// The account of one output folder. Sizes are in bytes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Report {
    /// The format's version.
    pub version: u32,
    /// The name of the game's folder.
    pub game: String,
    /// `drop-in`, `astc`, `atlas` or a target, with any profile after a dash.
    pub target: String,
    /// The floor of images that no rule gives another.
    pub quality: f32,
    /// Everything, the manifest included, as a device without ASTC needs it.
    pub totals: Totals,
    /// The download for a device that takes ASTC wherever there is a choice.
    pub download_with_astc: Option<u64>,
    /// The size of the manifest and of compiled files that ship beside their sources, or of
    /// the sheets of `lissom atlas`.
    pub manifest_bytes: u64,
    /// The same when zipped.
    pub manifest_zipped: u64,
    /// The totals for each kind of file that there is.
    pub kinds: Vec<KindTotals>,
    /// Every source that is in the output.
    pub files: Vec<FileReport>,
    /// Every atlas page.
    pub pages: Vec<PageReport>,
    /// Every source that is not in the output.
    pub left_out: Vec<LeftOut>,
    /// What `--strict` would fail on.
    pub warnings: Vec<String>,
    /// What else is worth knowing.
    pub notes: Vec<String>,
    /// Images that would lose nothing by scaling.
    pub suggestions: Vec<Suggestion>,
    /// How the output was split, if it was.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub delivery: Option<Delivery>,
}

/// The sums over some files. An output that several sources share counts once.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each field sums its namesake in `FileReport`")]
pub struct Totals {
    pub files: u64,
    pub bytes_before: u64,
    pub bytes_after: u64,
    pub zipped_before: u64,
    pub zipped_after: u64,
    pub gpu_before: u64,
    pub gpu_after: u64,
}

/// The sums over one kind of file.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct KindTotals {
    /// The kind.
    pub kind: Kind,
    /// Its sums.
    #[serde(flatten)]
    pub totals: Totals,
}

/// What a file is, by its content.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Kind {
    Image,
    Audio,
    Json,
    Font,
    Script,
    #[default]
    Other,
}

/// What became of one source.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct FileReport {
    /// Its logical path.
    pub source: String,
    /// The name of the asset in it, where an engine has named the file after an id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Its path in the output folder.
    pub output: String,
    /// What it is.
    pub kind: Kind,
    /// The source's size.
    pub bytes_before: u64,
    /// The output's size, or a sprite's share of its page.
    pub bytes_after: u64,
    /// The source's size when zipped.
    pub zipped_before: u64,
    /// The output's size when zipped.
    pub zipped_after: u64,
    /// The size of the copy in Brotli that lies beside the output, for a server to send.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub brotli_bytes: Option<u64>,
    /// The source as an RGBA texture.
    pub gpu_before: u64,
    /// The output as a texture, in ASTC where there is any.
    pub gpu_after: u64,
    /// For an image that was read: its lowest score, or 100 for the same pixels.
    pub score: Option<f32>,
    /// Why it came out so.
    pub reason: String,
    /// The first source with the same bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duplicate_of: Option<String>,
    /// An image's logical width.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub width: Option<u32>,
    /// An image's logical height.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height: Option<u32>,
    /// Pixels to a logical unit, where that is not 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<f32>,
    /// Its ASTC texture, or its page's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub astc: Option<AstcReport>,
    /// In a Cocos build: whether the engine would take it as ASTC with no loss of batching.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub astc_eligible: bool,
    /// The name of its atlas page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub atlas: Option<String>,
    /// Where the report's page finds the two pictures.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preview: Option<Preview>,
    /// Whether an earlier source has the same output.
    #[serde(skip)]
    pub(crate) shares_output: bool,
    #[serde(skip)]
    pub(crate) pictures: Option<[Blob; 2]>,
}

/// An ASTC texture.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AstcReport {
    /// The block size.
    pub block: Block,
    /// The file's size, or a sprite's share of it.
    pub bytes: u64,
    /// The lowest score.
    pub score: f32,
    /// Its path in the output folder.
    pub output: String,
}

/// An atlas page.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PageReport {
    /// The atlas's name and the page's number.
    pub name: String,
    /// The atlas's name.
    pub atlas: String,
    /// Its path in the output folder.
    pub output: String,
    /// Its width in pixels.
    pub width: u32,
    /// Its height in pixels.
    pub height: u32,
    /// The number of sources in it.
    pub sprites: usize,
    /// The share of it that they cover.
    pub occupancy: f32,
    /// The file's size.
    pub bytes: u64,
    /// The block size of its ASTC texture.
    pub block: Option<Block>,
    /// Where the report's page finds it.
    pub preview: Option<String>,
    /// Its bytes, if a split has left no file to link to.
    #[serde(skip)]
    pub(crate) picture: Option<Blob>,
}

/// Two URLs, from the report's folder.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Preview {
    /// The source.
    pub before: String,
    /// The output.
    pub after: String,
}

/// An image that holds less detail than its size could.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Suggestion {
    /// Its logical path.
    pub path: String,
    /// The scale that it can bear.
    pub scale: f32,
    /// Its score when scaled down and back up.
    pub score: f32,
}

impl Report {
    /// What one device downloads: with ASTC or without, whichever is more.
    pub fn download_bytes(&self) -> u64 {
        self.totals.bytes_after.max(self.download_with_astc.unwrap_or(0))
    }

    pub(crate) fn sum_up(&mut self) {
        let of_kind = |kind| KindTotals {
            kind,
            totals: Totals::of(self.files.iter().filter(|file| file.kind == kind)),
        };
        let kinds = [Kind::Image, Kind::Audio, Kind::Json, Kind::Font, Kind::Script, Kind::Other]
            .map(of_kind);
        self.kinds = kinds.into_iter().filter(|kind| kind.totals.files > 0).collect();
        self.totals = Totals::of(self.files.iter());
        self.totals.bytes_after += self.manifest_bytes;
        self.totals.zipped_after += self.manifest_zipped;
        self.version = VERSION;
    }
}

impl FileReport {
    /// What its makers call it: its asset's name, or else its path.
    pub fn label(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.source)
    }
}

impl Totals {
    fn of<'a>(files: impl Iterator<Item = &'a FileReport>) -> Self {
        files.fold(Self::default(), |sum, file| {
            let once = |bytes: u64| if file.shares_output { 0 } else { bytes };
            Self {
                files: sum.files + 1,
                bytes_before: sum.bytes_before + file.bytes_before,
                bytes_after: sum.bytes_after + once(file.bytes_after),
                zipped_before: sum.zipped_before + file.zipped_before,
                zipped_after: sum.zipped_after + once(file.zipped_after),
                gpu_before: sum.gpu_before + file.gpu_before,
                gpu_after: sum.gpu_after + once(file.gpu_after),
            }
        })
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(match self {
            Self::Image => "images",
            Self::Audio => "audio",
            Self::Json => "JSON",
            Self::Font => "fonts",
            Self::Script => "scripts",
            Self::Other => "other files",
        })
    }
}
