//! `lissom releases` and `lissom prune`.

use std::path::Path;
use std::time::Duration;

use clap::Args;
use console::Style;
use lissom_net::Environment;
use lissom_net::publish::{History, Record, Retention, State};
use lissom_net::store::is_url;
use serde_json::{Value, json};

use crate::destinations::Destinations;
use crate::terminal::{counted, say, say_exactly, say_in, size, warn};

#[derive(Args)]
pub struct Releases {
    #[command(flatten)]
    destinations: Destinations,
    /// Print JSON, for a script
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
pub struct Prune {
    #[command(flatten)]
    destinations: Destinations,
    /// Keep the latest N releases, counting the live one [default: 5, unless --keep-days is given]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    keep: Option<u16>,
    /// Keep the releases that were live in the last N days [default: 7, unless --keep is given]
    #[arg(long, value_name = "N")]
    keep_days: Option<u16>,
    /// Delete what is listed
    #[arg(long)]
    yes: bool,
}

pub fn list(releases: Releases) -> anyhow::Result<()> {
    let histories = releases.destinations.open(&Environment::of_process())?.0.histories()?;
    if releases.json {
        say_exactly(format!("{:#}", Value::from_iter(histories.iter().map(to_json))));
    } else {
        histories.iter().for_each(print);
    }
    let live = |history: &History| history.live().map(|live| (live.sequence, live.id.clone()));
    if histories.iter().any(|history| live(history) != live(&histories[0])) {
        warn("the destinations are out of step. Publish to all of them again.");
    }
    Ok(())
}

fn name(state: State) -> &'static str {
    match state {
        State::Live => "live",
        State::Retired => "retired",
        State::Unfinished => "unfinished",
    }
}

fn print(history: &History) {
    say(&history.destination);
    if history.records.is_empty() {
        let is_there = is_url(&history.destination) || Path::new(&history.destination).exists();
        return say(if is_there {
            "  No releases."
        } else {
            "  No releases: there is no such folder."
        });
    }
    let row = |[number, state, time, files, bytes, id, notes]: [&str; 7]| {
        format!("{number:>9}  {state:12}{time:18}{files:>7}{bytes:>11}  {id:10.8}{notes}")
    };
    let heading = row(["release", "state", "published (UTC)", "files", "size", "content", ""]);
    say_in(&Style::new().dim(), heading.trim_end());
    for (record, state) in history.states().rev() {
        let notes = [
            record.note.as_ref().map(|note| note.replace('\n', " ")),
            record.restores.map(|old| format!("rollback to {old}")),
            record.signer.as_ref().map(|_| "signed".into()),
            record.encrypted.then(|| "encrypted".into()),
        ];
        let line = row([
            &record.sequence.to_string(),
            name(state),
            &record.time.format("%Y-%m-%d %H:%M").to_string(),
            &record.files.to_string(),
            &size(record.bytes),
            &record.id,
            &notes.into_iter().flatten().collect::<Vec<_>>().join(", "),
        ]);
        say(line.trim_end());
    }
}

fn to_json(history: &History) -> Value {
    let release = |(record, state): (&Record, State)| {
        json!({
            "sequence": record.sequence,
            "state": name(state),
            "time": record.time,
            "files": record.files,
            "bytes": record.bytes,
            "id": record.id,
            "note": record.note,
            "restores": record.restores,
            "signer": record.signer,
            "encrypted": record.encrypted,
        })
    };
    let releases = Value::from_iter(history.states().rev().map(release));
    json!({ "destination": history.destination, "releases": releases })
}

pub fn prune(prune: Prune) -> anyhow::Result<()> {
    let (mut publisher, _) = prune.destinations.open(&Environment::of_process())?;
    publisher.preview = !prune.yes;
    let retention = match (prune.keep, prune.keep_days) {
        (None, None) => Retention::default(),
        (latest, days) => Retention {
            latest: latest.unwrap_or(1).into(),
            retired_within: Duration::from_hours(24 * u64::from(days.unwrap_or(0))),
        },
    };
    let all = publisher.prune(retention)?;
    for pruned in &all {
        say(&pruned.destination);
        for (path, bytes) in &pruned.files {
            say(&format!("{:>11}  {path}", size(*bytes)));
        }
        for path in &pruned.edited {
            say(&format!("  {path} was edited since, so it stays."));
        }
        let numbers: Vec<_> = pruned.releases.iter().map(u64::to_string).collect();
        say(&if numbers.is_empty() {
            "  Nothing to prune: every release is among the latest, or was live lately.".into()
        } else {
            format!(
                "  {} {} ({}) and the records of {}: {}.",
                if prune.yes { "Deleted" } else { "Would delete" },
                counted(pruned.files.len(), "file"),
                size(pruned.files.values().sum()),
                counted(numbers.len(), "release"),
                numbers.join(", ")
            )
        });
    }
    if !prune.yes && all.iter().any(|pruned| !pruned.releases.is_empty()) {
        say("Nothing was deleted. Add --yes to do it.");
    }
    Ok(())
}
