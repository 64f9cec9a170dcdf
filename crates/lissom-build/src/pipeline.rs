//! A whole build: scan, survey, encode, write, report.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lissom_disk::At;

use crate::edition::Edition;
use crate::error::{Error, Result};
use crate::folders::Folders;
use crate::plan::{self, Materials};
use crate::report::{self, Report};
use crate::scan::{Listing, scan};
use crate::settings::{Flavour, Settings};
use crate::split::{self, Shipment};
use crate::store::{Cache, DEFAULT_CACHE_BYTES, Exchange, Output, OutputFile, SharedCache};
use crate::survey::survey;
use crate::workshop::Workshop;
use crate::{Progress, Shard, Target, budget, cocos, memory};

/// What to make of a folder.
#[derive(Clone, Debug)]
pub enum Goal {
    /// The whole game.
    Game {
        /// None makes a drop-in build.
        targets: Vec<Target>,
        /// The most that one device may download.
        budget_bytes: Option<u64>,
    },
    /// An ASTC file for each image.
    Astc,
    /// Atlas pages of all images, with sheets in this format.
    Atlas(crate::atlas::export::Format),
}

/// One run of the pipeline.
#[derive(Debug)]
pub struct Request {
    /// The folder to read.
    pub game: PathBuf,
    /// The folder to write. Several targets or profiles each get a folder inside it.
    pub out: PathBuf,
    /// What to make.
    pub goal: Goal,
    /// How to treat each file.
    pub settings: Settings,
    /// The profiles to build, each for every target.
    pub profiles: Vec<String>,
    /// The report's folder: `OUT-report` unless set.
    pub report: Option<PathBuf>,
    /// The cache's folder: `lissom` in the user's cache folder unless set.
    pub cache: Option<PathBuf>,
    /// The size that the cache is trimmed to.
    pub cache_bytes: u64,
    /// A team's cache, which is asked for what the local one lacks.
    pub shared_cache: Option<Arc<dyn SharedCache>>,
    /// Does only this share of the work, into the caches, and writes no output.
    pub shard: Option<Shard>,
    /// The number of threads: one for each core unless set.
    pub jobs: Option<NonZeroUsize>,
    /// Whether a warning fails the build.
    pub strict: bool,
    /// How to split a game into a first package and the rest, if at all.
    pub split: Option<split::Options>,
}

/// One output of a finished build.
#[derive(Debug)]
pub struct Built {
    /// Where its files are.
    pub out: PathBuf,
    /// Where its `report.json` and `index.html` are.
    pub report_folder: PathBuf,
    /// What happened to each file.
    pub report: Report,
}

impl Request {
    /// A drop-in build with default settings.
    pub fn new(game: impl Into<PathBuf>, out: impl Into<PathBuf>) -> Self {
        Self {
            game: game.into(),
            out: out.into(),
            goal: Goal::Game { targets: Vec::new(), budget_bytes: None },
            settings: Settings::default(),
            profiles: Vec::new(),
            report: None,
            cache: None,
            cache_bytes: DEFAULT_CACHE_BYTES,
            shared_cache: None,
            shard: None,
            jobs: None,
            strict: false,
            split: None,
        }
    }

    /// Every pairing of a target and a profile, each once.
    fn flavours(&self) -> Result<Vec<Flavour<'_>>> {
        fn each<T: Ord>(choices: impl Iterator<Item = T>) -> Vec<Option<T>> {
            let distinct: std::collections::BTreeSet<_> = choices.map(Some).collect();
            if distinct.is_empty() { vec![None] } else { distinct.into_iter().collect() }
        }
        self.profiles
            .iter()
            .try_for_each(|name| self.settings.check_profile(name))
            .map_err(Error::Settings)?;
        let targets = if let Goal::Game { targets, .. } = &self.goal { &targets[..] } else { &[] };
        let profiles = each(self.profiles.iter().map(String::as_str));
        let with = |target| {
            profiles.iter().map(move |&profile| Flavour { target, profile, ..Flavour::default() })
        };
        Ok(each(targets.iter().copied()).into_iter().flat_map(with).collect())
    }
}

/// Runs a build. The output is not touched until every file is ready.
pub fn build(request: &Request, progress: &dyn Progress) -> Result<Vec<Built>> {
    let folders = Folders::of(request)?;
    let flavours = request.flavours()?;
    let names: Vec<_> = flavours
        .iter()
        .map(|flavour| plan::name(&request.goal, flavour.target, flavour.profile))
        .collect();
    let subfolders: Vec<_> = names
        .iter()
        .map(|name| Path::new(if names.len() > 1 { name.as_str() } else { "" }))
        .collect();
    subfolders
        .iter()
        .try_for_each(|subfolder| report::check_folder(&folders.report.join(subfolder)))?;

    let threads = rayon::ThreadPoolBuilder::new().num_threads(request.jobs.map_or(0, usize::from));
    let pool =
        threads.build().map_err(std::io::Error::other).at("start threads for", &folders.game)?;
    let cache = Cache::open(&folders.cache)?;
    let mut listing = scan(&folders.game, &request.settings)?;
    let mut assets =
        pool.install(|| survey(&folders.game, &mut listing, &request.settings, &cache, progress))?;
    let cocos = pool.install(|| cocos::recognise(&mut assets))?;
    let paths = assets
        .iter()
        .flat_map(|asset| [asset.path.as_str()].into_iter().chain(asset.name.as_deref()))
        .chain(listing.left_out.iter().map(|file| file.path.as_str()));
    listing.warnings.extend(request.settings.idle_rules(paths));

    let shard = request.shard;
    let exchange = |shared| Exchange::new(&cache, shared, shard.is_none());
    let exchange = request.shared_cache.as_deref().map(exchange).transpose()?;
    let finish_exchange = || exchange.as_ref().map_or(Ok(None), Exchange::finish);
    let materials = Materials {
        assets: &assets,
        cocos: &cocos,
        settings: &request.settings,
        workshop: Workshop {
            pool: &pool,
            cache: &cache,
            progress,
            exchange: exchange.as_ref(),
            shard,
            memory_bytes: memory::budget_bytes(pool.current_num_threads()),
        },
        split: request.split.as_ref().filter(|_| matches!(request.goal, Goal::Game { .. })),
    };
    if shard.is_some() {
        flavours.iter().try_for_each(|&it| materials.edition(&request.goal, it).map(drop))?;
        return finish_exchange()?.map_or(Ok(Vec::new()), |failure| Err(Error::Shard(failure)));
    }
    let make = |(&flavour, name): (&Flavour, &String)| {
        let mut edition = match request.goal {
            Goal::Game { budget_bytes: Some(bytes), .. } => {
                budget::fit(&materials, &request.goal, flavour, bytes)
            }
            _ => materials.edition(&request.goal, flavour),
        }?;
        if let Some(options) = materials.split
            && !edition.delivered
        {
            let shipment = Shipment::of(&edition, flavour.target)?;
            split::split(&mut edition, shipment, options, &materials.workshop)?;
            if flavour.target.is_none() {
                edition.report.notes.push("A drop-in keeps every original, and only a game that reads through Lissom's loader gains from the split. For a package that holds no more than its limit, add --target minigame or mobile.".into());
            }
        }
        let report = &mut edition.report;
        (report.game, report.target) =
            (folders.game.file_name().unwrap_or_default().display().to_string(), name.clone());
        report.left_out.extend(listing.left_out.iter().cloned());
        report.warnings.splice(..0, listing.warnings.iter().cloned());
        report.warnings.extend(finish_exchange()?);
        if request.strict && !report.warnings.is_empty() {
            Err(Error::Strict(edition.report.warnings))
        } else {
            Ok(edition)
        }
    };
    let editions = flavours.iter().zip(&names).map(make).collect::<Result<Vec<_>>>();

    progress.start("Writing", 0);
    let keeps_folders =
        matches!(request.goal, Goal::Game { ref targets, .. } if targets.is_empty());
    listing.empty_folders.retain(|_| keeps_folders);
    let built = editions.and_then(|editions| {
        pool.install(|| write(editions, &subfolders, &listing, &folders, &cache))
    });
    cache.trim(request.cache_bytes);
    built
}

fn write(
    editions: Vec<Edition>,
    subfolders: &[&Path],
    listing: &Listing,
    folders: &Folders,
    cache: &Cache,
) -> Result<Vec<Built>> {
    let (mut files, mut empty_folders, mut built) = (Vec::new(), Vec::new(), Vec::new());
    for (edition, subfolder) in editions.into_iter().zip(subfolders) {
        files.extend(
            edition
                .files
                .into_iter()
                .map(|file| OutputFile { relative: subfolder.join(&file.relative), ..file }),
        );
        empty_folders.extend(listing.empty_folders.iter().map(|folder| subfolder.join(folder)));
        built.push(Built {
            out: folders.out.join(subfolder),
            report_folder: folders.report.join(subfolder),
            report: edition.report,
        });
    }
    let mut output = Output::open(&folders.out)?;
    let edited = output.update(cache, &files, &empty_folders)?;
    if built.len() > 1 {
        report::retire(&folders.report);
    }
    for Built { out, report_folder, report } in &mut built {
        let stays = |path: &PathBuf| {
            format!(
                "{} is no longer part of the build, but it was edited, so it stays.",
                folders.out.join(path).display()
            )
        };
        report.notes.extend(edited.iter().map(stays));
        report::write(report, report_folder, &folders.game, out)?;
    }
    Ok(built)
}
