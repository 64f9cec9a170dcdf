//! Reads what a timeline sets off: events for the game, and cues for nested armatures.

use lissom_format::skeleton::{Animation, Cue, Display, Event, EventKind};
use serde_json::Value;

use super::Draft;
use super::json::Json;
use super::keys::Timeline;

pub(super) fn display_index(frame: &Value) -> f64 {
    frame.number(frame.either("value", "displayIndex"), 0.0)
}

impl Draft<'_> {
    fn shows_armatures(&self, slot: usize) -> bool {
        let mut displays = self.armature.skins.iter().flat_map(|skin| &skin.displays[slot]);
        displays.any(|display| matches!(display, Display::Armature { .. }))
    }

    /// An armature starts afresh when its slot turns to it.
    pub(super) fn cue_displays(&self, animation: &mut Animation, displays: Timeline, slot: usize) {
        let mut shown = f64::from(self.armature.rest[self.armature.layout().displays + slot]);
        for (raw, frame, _) in displays.spans().filter(|_| self.shows_armatures(slot)) {
            if std::mem::replace(&mut shown, display_index(raw)) != shown {
                animation.cues.push(Cue { frame, slot: slot as u32, animation: None });
            }
        }
    }

    /// Reads the events of a timeline, which may be that of a bone or a slot.
    pub(super) fn read_events(
        &self,
        animation: &mut Animation,
        timeline: Timeline,
        bone: Option<u32>,
        slot: Option<usize>,
    ) {
        use EventKind::{Mark, Play, Sound};
        let keys = [
            ("event", Mark),
            ("sound", Sound),
            ("action", Play),
            ("events", Mark),
            ("actions", Play),
        ];
        for (raw, frame, _) in timeline.spans().filter(|&(_, start, _)| start <= timeline.length) {
            let one = |(key, kind)| raw[key].as_str().map(|name| (name, kind, &Value::Null));
            let many = |(key, kind)| {
                raw.list(key).iter().map(move |entry| {
                    let kind = match (entry.text("type"), entry.number("type", -1.0)) {
                        _ if entry.get("gotoAndPlay").is_some() => Play,
                        ("play", _) | (_, 0.0) => Play,
                        ("sound", _) | (_, 11.0) => Sound,
                        ("frame", _) | (_, 10.0) => Mark,
                        _ => kind,
                    };
                    (entry.text(entry.either("gotoAndPlay", "name")), kind, entry)
                })
            };
            for (name, kind, entry) in
                keys.into_iter().filter_map(one).chain(keys.into_iter().flat_map(many))
            {
                let (bone, slot) = (
                    self.bones.get(entry.text("bone")).or(bone),
                    self.slots.get(entry.text("slot")).or(slot),
                );
                if kind == Play && (bone.is_some() || slot.is_some()) {
                    let on_bone = (0..self.slot_bones.len())
                        .filter(|&other| slot.is_none() && Some(self.slot_bones[other]) == bone);
                    let slots =
                        slot.into_iter().chain(on_bone).filter(|&slot| self.shows_armatures(slot));
                    animation.cues.extend(slots.map(|slot| Cue {
                        frame,
                        slot: slot as u32,
                        animation: Some(name.to_owned()),
                    }));
                } else if !name.is_empty()
                    && (kind != Play
                        || self
                            .raw
                            .list("animation")
                            .iter()
                            .any(|other| other.text("name") == name))
                {
                    let numbers = [entry.numbers("ints"), entry.numbers("floats")].concat();
                    let strings = entry
                        .list("strings")
                        .iter()
                        .filter_map(|text| Some(text.as_str()?.to_owned()))
                        .collect();
                    animation.events.push(Event {
                        frame,
                        kind,
                        name: name.to_owned(),
                        numbers,
                        strings,
                    });
                }
            }
        }
    }
}
