//! An earlier release, from the history, as one to publish.

use lissom_disk::list;

use super::destination::Destination;
use super::history::State;
use super::release::Release;
use crate::error::{Result, refuse};

pub(super) fn choose(all: &[Destination], sequence: Option<u64>) -> Result<Release> {
    let played = all.iter().flat_map(|destination| {
        let states = destination.history.states().filter(|(_, state)| *state != State::Unfinished);
        states.map(move |(record, _)| (record, destination))
    });
    let lives = all.iter().filter_map(|destination| destination.history.live());
    let live = lives.max_by_key(|live| live.sequence);
    // A rollback that was stopped is simply made again.
    let records = all.iter().flat_map(|destination| &destination.history.records);
    let published = records.filter(|record| record.restores.is_none());
    if let (None, Some(live), Some(last)) = (sequence, live, published.map(|it| it.sequence).max())
        && last > live.sequence
    {
        refuse!(
            "Release {last} is unfinished. Name the release to go back to: {} undoes only that.",
            live.sequence
        );
    }
    let chosen: Vec<_> = played
        .filter(|(record, _)| match (sequence, live) {
            (Some(sequence), _) => record.sequence == sequence,
            (None, Some(live)) => {
                record.sequence < live.restores.unwrap_or(live.sequence) && record.id != live.id
            }
            (None, None) => false,
        })
        .collect();
    let Some(&(record, holder)) = chosen.iter().max_by_key(|(record, _)| record.sequence) else {
        match sequence {
            Some(sequence) => {
                refuse!("Release {sequence} was never live, or is pruned. See `lissom releases`.")
            }
            None => refuse!("There is no earlier release to go back to. See `lissom releases`."),
        }
    };
    if chosen.iter().any(|(other, _)| other.sequence == record.sequence && other.id != record.id) {
        refuse!(
            "The destinations have different releases under the number {}. Roll each back alone.",
            record.sequence
        );
    }

    let mut release = Release::new(record.head(), record.game.clone(), Default::default());
    release.list.files = record.read_list(holder.store)?.files;
    release.restores = Some(record.clone());
    let files = release.list.files.iter();
    let gone = files.filter(|file| !all.iter().any(|it| it.has(&file.stored(), file.bytes)));
    if let gone @ [_, ..] = &gone.map(|file| &file.path).collect::<Vec<_>>()[..] {
        refuse!(
            "Release {} has lost files. Publish its output again:{}",
            record.sequence,
            list(gone)
        );
    }
    Ok(release)
}
