//! Boots two builds of a game in headless Chromium, and compares them. See `docs/verify.md`.
//!
//! ```no_run
//! use lissom_verify::{Boot, Comparison, Options};
//!
//! let options = Options::default();
//! let before = Boot::run("game".as_ref(), &options, None)?;
//! let after = Boot::run("out".as_ref(), &options, Some(&before))?;
//! assert!(Comparison::new(&before, &after).faults.is_empty());
//! # Ok::<(), lissom_verify::Error>(())
//! ```

mod boot;
mod chromium;
mod comparison;
mod film;
mod folder;
mod picture;

use std::path::PathBuf;
use std::time::Duration;

pub use lissom_net::serve::{Protocol, Throttle};

pub use self::boot::Boot;
pub use self::comparison::{Comparison, Measures};
pub use self::folder::{has_astc, is_minigame};

/// How to boot a game.
#[derive(Clone, Debug)]
pub struct Options {
    /// The page to open, with any query.
    pub page: String,
    /// The URL path at which the folder appears. Unless given, the page's scripts tell.
    pub prefix: Option<String>,
    /// What the server speaks.
    pub protocol: Protocol,
    /// The link to the server.
    pub throttle: Option<Throttle>,
    /// Headers for every file, as `Name: value`.
    pub headers: Vec<String>,
    /// The window's width and height in pixels.
    pub size: [u32; 2],
    /// Whether the GPU admits to reading ASTC.
    pub astc: bool,
    /// A limit on frames a second, which spares the processor but stretches the times.
    pub max_fps: Option<u32>,
    /// How long a game must have loaded nothing to count as settled.
    pub quiet: Duration,
    /// How long it may take to settle.
    pub timeout: Duration,
    /// A trace to record.
    pub record: Option<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            page: "index.html".into(),
            prefix: None,
            protocol: Protocol::Http1,
            throttle: None,
            headers: Vec::new(),
            size: [640, 480],
            astc: true,
            max_fps: None,
            quiet: Duration::from_secs(4),
            timeout: Duration::from_secs(120),
            record: None,
        }
    }
}

/// Why a game could not be booted.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The folder holds nothing to open.
    #[error("{} has no {page}. Name a web or WeChat build's folder, or another page with --page.", folder.display())]
    NoPage {
        /// The folder.
        folder: PathBuf,
        /// The page that was looked for.
        page: String,
    },
    /// No browser could be started.
    #[error(
        "cannot start Chromium: {0}. Install it, or set CHROMIUM to the full path of Chromium, Chrome or Edge."
    )]
    NoBrowser(String),
    /// The browser, or the game in it, crashed or stopped answering.
    #[error("Chromium stopped: {0}.")]
    Browser(String),
    /// The folder could not be served.
    #[error(transparent)]
    Server(#[from] lissom_net::Error),
}

/// The result of booting.
pub type Result<T, E = Error> = std::result::Result<T, E>;
