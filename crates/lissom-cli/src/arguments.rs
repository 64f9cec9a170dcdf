//! The command line, and its translation into a request.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use bytesize::ByteSize;
use clap::{Args, Parser, ValueEnum};
use lissom_build::astc::{Block, Container, Preset};
use lissom_build::atlas::export::Format;
use lissom_build::settings::{self, Quality, Scale, Settings};
use lissom_build::{DEFAULT_CACHE_BYTES, Goal, Request, Shard, Target, split};

/// Makes games small to download and light to run.
#[derive(Parser)]
#[command(name = "lissom", version)]
pub enum Command {
    /// Give every file of a game its smallest form that passes the quality floor
    #[command(
        after_help = "Examples:\n  lissom build game -o out\n  lissom build game -o out --target web,mobile --budget 30MB\n  lissom build game -o out --target minigame --trace trace.txt --first-package 4MB"
    )]
    Build(Build),
    /// Write each image as ASTC, in the largest blocks that pass
    #[command(after_help = "Example:\n  lissom astc art -o textures --preset cocos")]
    Astc(Astc),
    /// Pack images into atlas pages, with sheets that other engines read
    #[command(
        after_help = "Example:\n  lissom atlas art/ui -o public --name ui --format json --rotate"
    )]
    Atlas(Atlas),
    /// Fail if a build is over a budget, and show what grew
    #[command(
        after_help = "Example:\n  lissom check out-report --budget 30MB --gpu-budget 200MB --since last/report.json"
    )]
    Check(Check),
    /// Check a table of red dots, and compile it for any engine
    #[command(after_help = "Example:\n  lissom reddot design/reddot.xlsx -o public/reddot.bin")]
    Reddot(crate::reddot::Reddot),
    /// Write a commented lissom.toml
    Init {
        /// Where to write it
        #[arg(default_value = ".")]
        folder: PathBuf,
    },
    /// Make keys that sign and encrypt releases
    Keys(crate::keys::Keys),
    /// Show what only retired releases need, and with --yes delete it
    #[command(after_help = "Example:\n  lissom prune --to s3://games/mine --keep 3 --yes")]
    Prune(crate::releases::Prune),
    /// Make an output the live release, in folders or S3 buckets
    #[command(
        after_help = "Examples:\n  lissom publish out --to /srv/www/game\n  lissom publish out --to s3://games/mine --to s3://mirror/mine --sign"
    )]
    Publish(crate::publish::Publish),
    /// List the releases at a destination
    Releases(crate::releases::Releases),
    /// Publish an earlier release again, under a higher number
    #[command(
        after_help = "Examples:\n  lissom rollback --to s3://games/mine\n  lissom rollback 41 --to s3://games/mine"
    )]
    Rollback(crate::publish::Rollback),
    /// Serve a web game on loopback, and record which files a playthrough uses
    #[command(
        after_help = "Examples:\n  lissom serve game --record trace.txt\n  lissom serve out --throttle 10Mbit/s,150ms"
    )]
    Serve(crate::serve::Serve),
    /// Boot a build and its original in headless Chromium, and compare them
    #[command(after_help = "Example:\n  lissom verify game out --size 390x844")]
    Verify(crate::verify::Verify),
}

/// What every command that runs the pipeline takes.
#[derive(Args)]
pub struct Common {
    /// The folder to read, which is never written to
    #[arg(value_name = "GAME")]
    game: PathBuf,
    /// The folder to write
    #[arg(short, long, value_name = "OUT")]
    out: PathBuf,
    /// The lowest score that an image may have, where no rule says otherwise [default: 80]
    #[arg(short, long, value_name = "N")]
    quality: Option<Quality>,
    /// Profiles of lissom.toml to build, each into a folder of its own if there are several
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    profile: Vec<String>,
    /// The settings file [default: lissom.toml in GAME, or else in the current folder]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The report's folder [default: OUT-report]
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// The cache's folder, a team's s3://bucket/prefix, or one of each [default: lissom in your cache folder]
    #[arg(long, value_name = "PLACE")]
    cache: Vec<PathBuf>,
    /// Do one share of the work, such as 2/8, into the cache, and write no output
    #[arg(long, value_name = "N/OF")]
    shard: Option<Shard>,
    /// The size that the cache is trimmed to [default: 2GB]
    #[arg(long, value_name = "SIZE")]
    cache_size: Option<ByteSize>,
    /// The number of threads [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Fail on a warning, such as a damaged file, and write nothing
    #[arg(long)]
    strict: bool,
}

#[derive(Args)]
pub struct Build {
    #[command(flatten)]
    common: Common,
    /// web, mobile or minigame: allows new formats, atlases and scaling, loaded through a manifest
    #[arg(short, long, value_delimiter = ',')]
    target: Vec<Target>,
    /// The most that one device may download. Lowers the floor, then scales, until it fits
    #[arg(long, value_name = "SIZE")]
    budget: Option<ByteSize>,
    /// What a playthrough uses, in order: splits the game. Give it again for each further trace
    #[arg(long, value_name = "FILE")]
    trace: Vec<PathBuf>,
    /// The most that the first package may hold, as its host counts [default: 4MB]
    #[arg(long, value_name = "SIZE")]
    first_package: Option<ByteSize>,
    /// The Mbit/s that the report predicts stalls for [default: 10]
    #[arg(long, value_name = "MBIT", requires = "trace", value_parser = bytes_per_second)]
    bandwidth: Option<u64>,
    /// Where OUT/cdn will be published, for a Cocos mini-game [default: the editor's server address]
    #[arg(long, value_name = "URL")]
    cdn: Option<settings::Cdn>,
}

fn bytes_per_second(mbit: &str) -> Result<u64, &'static str> {
    let mbit = mbit.to_lowercase();
    let number = mbit.trim_end_matches("/s").trim_end_matches("mbit").trim_end_matches("mbps");
    let rate = number.trim().parse().ok().filter(|rate| (0.01..=100_000.0).contains(rate));
    rate.map(|rate: f64| (rate * 125_000.0) as u64).ok_or("give Mbit/s, such as 2.5")
}

#[derive(Args)]
pub struct Astc {
    #[command(flatten)]
    common: Common,
    /// The block sizes and container of an engine: cocos, unity, three, phaser or pixi
    #[arg(long, value_name = "ENGINE")]
    preset: Option<Preset>,
    /// The block sizes to choose from, such as 4x4,6x6 [default: all 14]
    #[arg(long, value_name = "SIZES", value_delimiter = ',')]
    blocks: Vec<Block>,
    /// astc, ktx or ktx2 [default: astc]
    #[arg(long)]
    container: Option<Container>,
    /// Add mipmaps
    #[arg(long)]
    mipmaps: bool,
    /// Multiply colour by alpha
    #[arg(long)]
    premultiply: bool,
}

#[derive(Args)]
pub struct Atlas {
    #[command(flatten)]
    common: Common,
    /// The sheets' format: TexturePacker JSON for PixiJS and Phaser, Cocos plist, or libGDX
    #[arg(long, value_enum, default_value = "json")]
    format: SheetFormat,
    /// The name of the atlas, for images that no rule gives another
    #[arg(long, default_value = "atlas", value_parser = |name: &str| settings::check_name(name).map(|()| name.to_owned()))]
    name: String,
    /// Scale images that no rule gives another scale
    #[arg(long, value_name = "X")]
    scale: Option<Scale>,
    /// The longest side of a page [default: 2048]
    #[arg(long, value_name = "N")]
    max_size: Option<u16>,
    /// Empty pixels between sprites [default: 0]
    #[arg(long, value_name = "N")]
    padding: Option<u8>,
    /// Pixels by which each sprite's edge is continued [default: 1]
    #[arg(long, value_name = "N")]
    extrude: Option<u8>,
    /// Allow sprites to be turned. Not for Phaser, which draws them wrongly
    #[arg(long)]
    rotate: bool,
    /// Keep transparent borders
    #[arg(long)]
    no_trim: bool,
    /// Make pages' sides powers of two
    #[arg(long)]
    power_of_two: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum SheetFormat {
    Json,
    Plist,
    Libgdx,
}

#[derive(Args)]
pub struct Check {
    /// A report.json, its folder, or the output that it lies beside
    pub report: PathBuf,
    /// The most that one device may download
    #[arg(long, value_name = "SIZE")]
    pub budget: Option<ByteSize>,
    /// The most GPU memory that all textures together may take
    #[arg(long, value_name = "SIZE")]
    pub gpu_budget: Option<ByteSize>,
    /// An earlier report to compare with
    #[arg(long, value_name = "REPORT")]
    pub since: Option<PathBuf>,
}

impl Common {
    fn request(self, goal: Goal) -> anyhow::Result<Request> {
        let (cache, shared_cache) = crate::cache::open(self.cache)?;
        let found = || {
            [self.game.join(settings::FILE_NAME), settings::FILE_NAME.into()]
                .into_iter()
                .find(|path| path.is_file())
        };
        let mut settings = self
            .config
            .or_else(found)
            .map(|path| Settings::load(&path))
            .transpose()?
            .unwrap_or_default();
        if let Some(quality) = self.quality {
            settings.quality = quality;
            settings.profiles.values_mut().for_each(|profile| profile.quality = None);
        }
        Ok(Request {
            game: self.game,
            out: self.out,
            goal,
            settings,
            profiles: self.profile,
            report: self.report,
            cache,
            shared_cache,
            shard: self.shard,
            cache_bytes: self.cache_size.map_or(DEFAULT_CACHE_BYTES, |size| size.0),
            jobs: self.jobs,
            strict: self.strict,
            split: None,
        })
    }
}

impl Build {
    pub fn request(self) -> anyhow::Result<Request> {
        let mut request = self.common.request(Goal::Game {
            targets: self.target,
            budget_bytes: self.budget.map(|size| size.0),
        })?;
        request.settings.cdn = self.cdn.or(request.settings.cdn);
        if !self.trace.is_empty() || self.first_package.is_some() {
            let split = request.split.insert(split::Options::load(&self.trace)?);
            split.first_package_bytes =
                self.first_package.map_or(split.first_package_bytes, |size| size.0);
            split.bytes_per_second = self.bandwidth.unwrap_or(split.bytes_per_second);
        }
        Ok(request)
    }
}

impl Astc {
    pub fn request(self) -> anyhow::Result<Request> {
        let mut request = self.common.request(Goal::Astc)?;
        let options = &mut request.settings.astc;
        if let Some(preset) = self.preset {
            (options.blocks, options.container) = (preset.blocks(), preset.container());
        }
        if let Some(block) = self.blocks.iter().find(|block| !options.blocks.contains(block)) {
            anyhow::bail!(
                "that engine cannot load {block} blocks. Leave out --blocks or --preset."
            );
        }
        if !self.blocks.is_empty() {
            options.blocks = self.blocks;
        }
        options.container = self.container.unwrap_or(options.container);
        options.mipmaps = self.mipmaps;
        request.settings.premultiply = self.premultiply;
        Ok(request)
    }
}

impl Atlas {
    pub fn request(self) -> anyhow::Result<Request> {
        let format = match self.format {
            SheetFormat::Json => Format::Json,
            SheetFormat::Plist => Format::Plist,
            SheetFormat::Libgdx => Format::Libgdx,
        };
        let mut request = self.common.request(Goal::Atlas(format))?;
        let settings = &mut request.settings;
        (settings.default_atlas, settings.default_scale) = (Some(self.name), self.scale);
        settings.atlases.entry(settings::OTHER_ATLASES.into()).or_default();
        for atlas in settings.atlases.values_mut() {
            atlas.max_size = self.max_size.unwrap_or(atlas.max_size);
            atlas.padding = self.padding.unwrap_or(atlas.padding);
            atlas.extrude = self.extrude.unwrap_or(atlas.extrude);
            atlas.rotate |= self.rotate;
            atlas.trim &= !self.no_trim;
            atlas.power_of_two |= self.power_of_two;
        }
        Ok(request)
    }
}
