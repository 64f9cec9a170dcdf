//! The AudioWorklet's instance. It has no glue, so these take and give only numbers.

use std::cell::RefCell;

use lissom::audio::remote::Receiver;
use lissom::audio::{Frame, Settings};
use wasm_bindgen::prelude::*;

/// The frames of one call of an `AudioWorkletProcessor`.
const QUANTUM: usize = 128;
/// Holds any message but one that brings a sound.
const INBOX_WORDS: usize = 1 << 17;

struct Worklet {
    receiver: Receiver,
    inbox: Vec<u32>,
    planes: [[f32; QUANTUM]; 2],
}

thread_local! {
    static WORKLET: RefCell<Option<Box<Worklet>>> = const { RefCell::new(None) };
}

fn with<T>(work: impl FnOnce(&mut Worklet) -> T) -> T {
    WORKLET.with_borrow_mut(|worklet| work(worklet.as_mut().expect("the worklet is opened first")))
}

/// Takes the settings that the page's `Desk` has accepted, and gives the words of a report.
#[wasm_bindgen(js_name = workletOpen)]
pub fn open(sample_rate_hz: u32, max_voices: usize) -> usize {
    let Ok(mut receiver) = Receiver::new(Settings { sample_rate_hz, max_voices }) else { return 0 };
    let (words, inbox) = (receiver.report().len(), Vec::with_capacity(INBOX_WORDS));
    WORKLET.set(Some(Box::new(Worklet { receiver, inbox, planes: [[0.0; QUANTUM]; 2] })));
    words
}

/// Where to write a message.
#[wasm_bindgen(js_name = workletInbox)]
pub fn inbox(words: usize) -> *mut u32 {
    with(|worklet| {
        worklet.inbox.resize(words, 0);
        worklet.inbox.as_mut_ptr()
    })
}

/// Obeys that message, and gives the address of the report to answer it with.
#[wasm_bindgen(js_name = workletUnpack)]
pub fn unpack() -> *const u32 {
    with(|worklet| {
        worklet.receiver.unpack(&worklet.inbox);
        worklet.inbox.clear();
        worklet.inbox.shrink_to(INBOX_WORDS);
        worklet.receiver.report().as_ptr()
    })
}

/// Gives the address of a quantum for the left, which one for the right follows. It never moves.
#[wasm_bindgen(js_name = workletRender)]
pub fn render() -> *const f32 {
    with(|Worklet { receiver, planes, .. }| {
        let mut frames: [Frame; QUANTUM] = [[0.0; 2]; QUANTUM];
        receiver.render(&mut frames);
        for (index, [left, right]) in frames.into_iter().enumerate() {
            (planes[0][index], planes[1][index]) = (left, right);
        }
        planes.as_flattened().as_ptr()
    })
}
