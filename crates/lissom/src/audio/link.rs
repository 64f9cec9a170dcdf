//! The wait-free link between a mixer and its renderer.
//!
//! Commands go one way. Whatever owns memory comes back to be freed, and each slot's progress is
//! one atomic word.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rtrb::{Consumer, Producer, PushError, RingBuffer};

use super::source::{Clip, Route, Samples, Window};

const QUEUE: usize = 1024;

/// A number that every bus and voice has, and that can glide.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Knob {
    Volume,
    Pan,
    /// The part of the speed that leaves the pitch alone.
    Tempo,
    /// The part that the pitch follows.
    Rate,
    /// Falls to 0 for a pause.
    Running,
    /// Falls to 0 for a stop.
    Alive,
}

impl Knob {
    pub const ALL: [Self; 6] =
        [Self::Volume, Self::Pan, Self::Tempo, Self::Rate, Self::Running, Self::Alive];
}

/// A value for each knob.
pub type Knobs = [f32; Knob::ALL.len()];

/// A bus, or the voice in a slot.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strip {
    Bus(usize),
    Slot(usize),
}

/// A new voice. It takes the place of whatever is in its slot.
#[derive(Clone, Copy)]
pub struct Start {
    pub slot: usize,
    pub serial: u32,
    pub bus: usize,
    pub route: Route,
    pub knobs: Knobs,
    pub fade_in_frames: u32,
}

pub enum Command {
    /// Fills or empties a place in the renderer's table of clips.
    Store(usize, Option<Arc<Clip>>),
    AddBus {
        parent: usize,
    },
    PlayClip(Start, usize),
    PlayStream(Start, Box<Window>),
    Turn {
        strip: Strip,
        knob: Knob,
        to: f32,
        frames: u32,
    },
}

impl Command {
    fn started_slot(&self) -> Option<usize> {
        match self {
            Self::PlayClip(start, _) | Self::PlayStream(start, _) => Some(start.slot),
            _ => None,
        }
    }

    /// Whether this leaves no trace of an `earlier` one that is obeyed just before it.
    fn outdates(&self, earlier: &Self) -> bool {
        match (self, earlier) {
            (Self::Turn { strip, knob, .. }, Self::Turn { strip: same, knob: also, .. }) => {
                (strip, knob) == (same, also)
            }
            _ => self.started_slot().is_some_and(|slot| earlier.started_slot() == Some(slot)),
        }
    }
}

/// How far the voice in a slot has come.
#[derive(Clone, Copy)]
pub struct Status(pub u64);

impl Status {
    /// Voices are numbered from 1 to this, and then round again.
    pub const MAX_SERIAL: u32 = (1 << 23) - 1;

    pub fn new(serial: u32, ended: bool, place: u64) -> Self {
        Self(place << 24 | u64::from(ended) << 23 | u64::from(serial))
    }

    pub fn serial(self) -> u32 {
        self.0 as u32 & Self::MAX_SERIAL
    }

    pub fn has_ended(self) -> bool {
        self.0 >> 23 & 1 == 1
    }

    /// On the line of its source.
    pub fn place(self) -> u64 {
        self.0 >> 24
    }
}

/// The status of every slot.
#[derive(Clone)]
pub struct Board(Arc<[AtomicU64]>);

impl Board {
    pub fn get(&self, slot: usize) -> Status {
        Status(self.0[slot].load(Ordering::Acquire))
    }

    pub fn set(&self, slot: usize, status: Status) {
        self.0[slot].store(status.0, Ordering::Release);
    }
}

/// The mixer's end.
pub struct Near {
    commands: Producer<Command>,
    /// What did not fit in the queue, because the renderer has not run for a while.
    backlog: VecDeque<Command>,
    spent: Consumer<Samples>,
    pub board: Board,
}

/// The renderer's end.
pub struct Far {
    pub commands: Consumer<Command>,
    spent: Producer<Samples>,
    pub board: Board,
}

pub fn link(slots: usize) -> (Near, Far) {
    let (to_far, from_near) = RingBuffer::new(QUEUE);
    // It is emptied before each command is sent, and a command owns at most one thing.
    let (to_near, from_far) = RingBuffer::new(QUEUE + 2 * slots + 1);
    let board = Board((0..slots).map(|_| AtomicU64::new(0)).collect());
    let near =
        Near { commands: to_far, backlog: VecDeque::new(), spent: from_far, board: board.clone() };
    (near, Far { commands: from_near, spent: to_near, board })
}

impl Near {
    pub fn send(&mut self, command: Command) {
        // A sound outdates nothing, and thousands may be loaded before the renderer first runs.
        if !matches!(command, Command::Store(..)) {
            self.backlog.retain(|earlier| !command.outdates(earlier));
        }
        self.backlog.push_back(command);
        self.flush();
    }

    /// Frees what has come back, and sends what has had to wait.
    pub fn flush(&mut self) {
        loop {
            while self.spent.pop().is_ok() {}
            let Some(command) = self.backlog.pop_front() else { return };
            if let Err(PushError::Full(command)) = self.commands.push(command) {
                return self.backlog.push_front(command);
            }
        }
    }
}

impl Far {
    /// Hands samples back, since dropping them here might free memory.
    pub fn discard(&mut self, samples: Samples) {
        _ = self.spent.push(samples);
    }
}
