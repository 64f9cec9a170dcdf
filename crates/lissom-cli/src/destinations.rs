//! What the commands that work on releases share: where those are, and the settings.

use std::path::{Path, PathBuf};

use clap::Args;
use lissom_build::Progress;
use lissom_build::settings;
use lissom_net::publish::{Event, Publisher};
use lissom_net::{Environment, store};

use crate::bar::Bar;
use crate::config;
use crate::terminal::say;

#[derive(Args)]
pub struct Destinations {
    /// A folder or s3://bucket/prefix. Give it again for each further one [default: from the settings]
    #[arg(long, value_name = "PLACE", alias = "from")]
    to: Vec<String>,
    /// The settings file [default: lissom.toml in the current folder]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl Destinations {
    pub fn open(self, environment: &Environment) -> anyhow::Result<(Publisher, settings::Publish)> {
        let config = config::find(self.config, None);
        let settings = config::load(config.as_deref())?.publish;
        let beside = config.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        let (places, base) =
            if self.to.is_empty() { (&settings.to, beside) } else { (&self.to, Path::new("")) };
        anyhow::ensure!(
            !places.iter().any(|place| place.trim().is_empty() || place.starts_with('~')),
            "a destination is empty or starts with `~`. Spell its path out."
        );
        let open = |place: &String| match store::is_url(place) {
            true => store::open(place, environment),
            false => store::open(&base.join(place).to_string_lossy(), environment),
        };
        let mut publisher = Publisher::new(places.iter().map(open).collect::<Result<_, _>>()?)?;
        let bar = Bar::new();
        publisher.observer = Box::new(move |event| match event {
            Event::Waiting(place) => {
                say(&format!("Waiting for another publish or prune in {place}."));
            }
            Event::Started(stage, work) => bar.start(stage, work),
            Event::Advanced(work) => bar.advance(work),
        });
        Ok((publisher, settings))
    }
}
