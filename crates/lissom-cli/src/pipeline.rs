//! `lissom build`, `astc` and `atlas`: flags become a request, and the pipeline runs it.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use lissom_build::astc::{Block, Container, Preset};
use lissom_build::atlas::export::Format;
use lissom_build::settings::{self, Quality, Scale};
use lissom_build::{DEFAULT_CACHE_BYTES, Goal, Request, Shard, Target, build, split};

use crate::bar::Bar;
use crate::terminal::say;
use crate::{cache, config, summary, values};

/// What every command that runs the pipeline takes.
#[derive(Args)]
struct Common {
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
    #[arg(long, value_name = "SIZE", value_parser = values::bytes)]
    cache_size: Option<u64>,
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
    /// Where the game runs (minigame is WeChat and Douyin). Allows new formats, atlases and scaling
    #[arg(short, long, value_delimiter = ',')]
    #[arg(value_parser = values::one_of(&[Target::Web, Target::Mobile, Target::Minigame]))]
    target: Vec<Target>,
    /// The most that one device may download. Lowers the floor, then scales, until it fits
    #[arg(long, value_name = "SIZE", value_parser = values::bytes)]
    budget: Option<u64>,
    /// What a playthrough uses, in order: splits the game. Give it again for each further trace
    #[arg(long, value_name = "FILE")]
    trace: Vec<PathBuf>,
    /// The most that the first package may hold, as its host counts [default: 4MB]
    #[arg(long, value_name = "SIZE", value_parser = values::bytes)]
    first_package: Option<u64>,
    /// The rate that the report predicts stalls for, such as 2.5Mbit/s or 3g [default: 10Mbit/s]
    #[arg(long, value_name = "RATE", requires = "trace", value_parser = values::bytes_per_second)]
    bandwidth: Option<u64>,
    /// Where OUT/cdn will be published, for a Cocos mini-game [default: the editor's server address]
    #[arg(long, value_name = "URL")]
    cdn: Option<settings::Cdn>,
}

#[derive(Args)]
pub struct Astc {
    #[command(flatten)]
    common: Common,
    /// The block sizes and container of an engine
    #[arg(long, value_name = "ENGINE", value_parser = values::one_of(&Preset::ALL))]
    preset: Option<Preset>,
    /// The block sizes to choose from, such as 4x4,6x6 [default: all 14]
    #[arg(long, value_name = "SIZES", value_delimiter = ',')]
    blocks: Vec<Block>,
    /// The file format [default: astc]
    #[arg(long, value_parser = values::one_of(&Container::ALL))]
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

pub fn run(request: &Request) -> anyhow::Result<()> {
    if let Some(path) = &request.settings.origin {
        say(&format!("Settings from {}", path.display()));
    }
    let built = build(request, &Bar::new())?;
    built.iter().for_each(summary::print);
    if let Some(shard) = request.shard {
        say(&format!("Shard {shard} is in the cache. When all are, build once without --shard."));
    }
    Ok(())
}

impl Common {
    fn request(self, goal: Goal) -> anyhow::Result<Request> {
        let (cache, shared_cache) = cache::open(self.cache)?;
        let mut settings = config::load(config::find(self.config, Some(&self.game)).as_deref())?;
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
            cache_bytes: self.cache_size.unwrap_or(DEFAULT_CACHE_BYTES),
            jobs: self.jobs,
            strict: self.strict,
            split: None,
        })
    }
}

impl Build {
    pub fn request(self) -> anyhow::Result<Request> {
        let mut request =
            self.common.request(Goal::Game { targets: self.target, budget_bytes: self.budget })?;
        request.settings.cdn = self.cdn.or(request.settings.cdn);
        if !self.trace.is_empty() || self.first_package.is_some() {
            let split = request.split.insert(split::Options::load(&self.trace)?);
            split.first_package_bytes = self.first_package.unwrap_or(split.first_package_bytes);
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
            options.bottom_up = preset.is_bottom_up();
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
        let is_for_cocos = self.preset.is_none_or(|preset| preset == Preset::Cocos);
        anyhow::ensure!(
            is_for_cocos || !(options.mipmaps && options.container == Container::Astc),
            "only Cocos reads mipmaps from an .astc file. Leave out --mipmaps, or add --container ktx."
        );
        // Phaser blends every texture as premultiplied, and cannot convert a compressed one.
        request.settings.premultiply =
            self.premultiply || matches!(self.preset, Some(Preset::Phaser | Preset::Phaser3));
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
