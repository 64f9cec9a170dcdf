//! `lissom publish` and `lissom rollback`.

use std::path::PathBuf;

use clap::Args;
use lissom_build::settings;
use lissom_net::publish::{Output, Published, Publisher, Selection};
use lissom_net::{ENCRYPTION_KEY, Environment, SIGNING_KEY};

use crate::after;
use crate::destinations::Destinations;
use crate::terminal::{listed, say, size};

#[derive(Args)]
pub struct Publish {
    /// A build's output folder
    #[arg(value_name = "OUT")]
    out: PathBuf,
    #[command(flatten)]
    release: Release,
    /// The game's name. A destination that has one takes no other game
    #[arg(long)]
    name: Option<String>,
    /// Fail unless LISSOM_ENCRYPTION_KEY is set. Whenever it is, assets are encrypted
    #[arg(long)]
    encrypt: bool,
    /// Publish files that are left out by default, such as "*.js.map"
    #[arg(long, value_name = "PATTERN")]
    include: Vec<String>,
    /// Let caches keep these files for good, as their names change with their content
    #[arg(long, value_name = "PATTERN")]
    immutable: Vec<String>,
    /// A shell command to run once the release is live, such as a platform's uploader
    #[arg(long, value_name = "COMMAND")]
    after: Option<String>,
}

#[derive(Args)]
pub struct Rollback {
    /// A number from `lissom releases` [default: the release before the live one]
    #[arg(value_name = "RELEASE")]
    sequence: Option<u64>,
    #[command(flatten)]
    release: Release,
}

/// What both commands take.
#[derive(Args)]
struct Release {
    #[command(flatten)]
    destinations: Destinations,
    /// What to say of the release in `lissom releases`, such as a version
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    /// Say what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Fail unless LISSOM_SIGNING_KEY is set. Whenever it is, the release is signed
    #[arg(long)]
    sign: bool,
    /// Go on with other keys than the live release has, which installed games will reject
    #[arg(long)]
    new_keys: bool,
    /// Replace another game, or files that Lissom did not write, which are set aside
    #[arg(long)]
    take_over: bool,
}

impl Release {
    fn open(self, environment: &Environment) -> anyhow::Result<(Publisher, settings::Publish)> {
        let (mut publisher, settings) = self.destinations.open(environment)?;
        environment.check_public("--note", self.note.as_deref().unwrap_or_default())?;
        (publisher.note, publisher.preview) = (self.note, self.dry_run);
        (publisher.new_keys, publisher.take_over) = (self.new_keys, self.take_over);
        publisher.name = settings.name.clone();
        publisher.signing_key = environment.key(SIGNING_KEY)?;
        publisher.key = environment.key(ENCRYPTION_KEY)?;
        insist(self.sign || settings.sign, publisher.signing_key.is_some(), SIGNING_KEY)?;
        Ok((publisher, settings))
    }
}

fn insist(is_wanted: bool, is_set: bool, variable: &str) -> anyhow::Result<()> {
    anyhow::ensure!(is_set || !is_wanted, "{variable} is not set. `lissom keys` makes keys.");
    Ok(())
}

struct ForPlayers(settings::Screen);

impl Selection for ForPlayers {
    fn leaves_out(&self, path: &str, bytes: &[u8]) -> Option<&'static str> {
        self.0.leaves_out(path, bytes)
    }

    fn is_immutable(&self, path: &str) -> bool {
        self.0.is_immutable(path)
    }
}

pub fn run(publish: Publish) -> anyhow::Result<()> {
    let environment = Environment::of_process();
    let (mut publisher, mut settings) = publish.release.open(&environment)?;
    settings.include.extend(publish.include);
    settings.immutable.extend(publish.immutable);
    let selection = ForPlayers(settings.screen()?);
    publisher.name = publish.name.or(settings.name);
    environment.check_public("--name", publisher.name.as_deref().unwrap_or_default())?;
    insist(publish.encrypt || settings.encrypt, publisher.key.is_some(), ENCRYPTION_KEY)?;

    let output = Output::read(&publish.out, &selection, &environment)?;
    let after = publish.after.or(settings.after);
    if after.is_some() {
        output.check_left_out(&environment)?;
    }
    listed(output.left_out.iter().map(|file| format!("Left out {}: {}", file.path, file.reason)))
        .for_each(|line| say(&line));
    let (published, is_preview) = (publisher.publish(&output)?, publisher.preview);
    print(&published, publisher);
    match after.filter(|_| !is_preview) {
        Some(command) => after::run(&command, &publish.out, published.sequence, &environment),
        None => Ok(()),
    }
}

pub fn roll_back(rollback: Rollback) -> anyhow::Result<()> {
    let (publisher, _) = rollback.release.open(&Environment::of_process())?;
    print(&publisher.roll_back(rollback.sequence)?, publisher);
    Ok(())
}

fn print(Published { sequence, is_new, restores, changes }: &Published, publisher: Publisher) {
    // Clears the progress bar.
    drop(publisher.observer);
    for change in changes {
        say(&format!(
            "{}: {} new ({}), {} put in place",
            change.destination,
            change.uploaded,
            size(change.uploaded_bytes),
            change.switched
        ));
        listed(change.set_aside.iter().map(|path| format!("  Set aside as {path}")))
            .for_each(|line| say(&line));
    }
    let state = match (is_new, publisher.preview) {
        (false, _) => "is live already",
        (true, true) => "would go live",
        (true, false) => "is live",
    };
    let same = restores.map(|old| format!(", with the files of release {old}")).unwrap_or_default();
    say(&format!("Release {sequence} {state}{same}."));
    if let Some(key) = &publisher.signing_key {
        say(&format!("Signed for the public key {}", key.public_key()));
    }
}
