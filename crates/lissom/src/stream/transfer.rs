//! Requests that are on their way, and what is made of their answers.
//!
//! No header is trusted, and none but the status is even seen: other origins' are hidden from a
//! page. An object's name changes with its bytes, so a resumed download cannot meet another
//! version, and whatever else a server or a portal sends fails its hash.

use std::collections::VecDeque;
use std::ops::Range;

use lissom_format::release::{HEAD_PATH, Hash, object_path};

use super::catalog::{Address, Member};
use super::store::PART_BYTES;
use super::{Command, Error, Loader, TransferId};

/// Far more than the head of a release with thousands before it.
const MAX_HEAD_BYTES: usize = 1 << 20;

pub(super) struct Transfer {
    id: TransferId,
    mirror: usize,
    started_ms: u64,
    heard_ms: u64,
    /// What has come of the live head, if that is what it fetches.
    head: Option<Vec<u8>>,
    /// The members still to come, in order. What lies between them is dropped.
    pub members: VecDeque<Member>,
    /// The object's bytes still to come.
    pub left: Range<u64>,
    /// The object, if it is encrypted.
    encrypted: Option<Hash>,
    /// Whether a range was asked for, and whether the whole object came instead.
    is_ranged: bool,
    is_range_ignored: bool,
    is_spoilt: bool,
}

impl Loader {
    pub(super) fn fetch_head(&mut self) {
        self.start_transfer(HEAD_PATH, None).head = Some(Vec::new());
    }

    /// Requests a range of one parcel, for the members that lie in it.
    pub(super) fn fetch(&mut self, members: VecDeque<Member>, range: Range<u64>) {
        let parcel = &self.catalog.parcels[members[0].parcel as usize];
        let key = self.options.key.as_ref().filter(|_| self.link.is_encrypted);
        let (path, encrypted) = match &parcel.address {
            Address::Object(hash) => (object_path(*hash, key), key.and(Some(*hash))),
            // The query keeps a cache from answering with an older file of that path.
            Address::Path(path) => {
                (format!("{}?v={}", escape(path), members[0].content.hash), None)
            }
        };
        let is_all = range == (0..self.catalog.members[parcel.members.end - 1].end());
        self.link.pace(range.end - range.start, self.options.limits.bytes_per_second, self.now_ms);
        let transfer = self.start_transfer(&path, (!is_all).then(|| range.clone()));
        (transfer.members, transfer.left, transfer.encrypted) = (members, range, encrypted);
    }

    fn start_transfer(&mut self, path: &str, range: Option<Range<u64>>) -> &mut Transfer {
        if self.transfers.is_empty() {
            self.link.wake(self.now_ms);
        }
        let (id, mirror) = (TransferId(self.next_serial()), self.link.mirror);
        self.transfers.push(Transfer {
            id,
            mirror,
            started_ms: self.now_ms,
            heard_ms: self.now_ms,
            head: None,
            members: VecDeque::new(),
            left: 0..0,
            encrypted: None,
            is_ranged: range.is_some(),
            is_range_ignored: false,
            is_spoilt: false,
        });
        let url = [&self.options.cdn[mirror], path].concat();
        self.commands.push_back(Command::Fetch { transfer: id, url, range });
        self.transfers.last_mut().expect("just added")
    }

    fn take_transfer(&mut self, id: TransferId) -> Option<Transfer> {
        let at = self.transfers.iter().position(|transfer| transfer.id == id)?;
        Some(self.transfers.swap_remove(at))
    }

    /// Reports a request's HTTP status, after any redirects.
    pub fn status(&mut self, id: TransferId, status: u16) {
        let Some(mut transfer) = self.take_transfer(id) else { return };
        transfer.heard_ms = self.now_ms;
        self.link.answered(self.now_ms - transfer.started_ms);
        match (status, transfer.members.back()) {
            (200, Some(last)) if transfer.is_ranged => {
                (transfer.left, transfer.is_range_ignored) = (0..last.end(), true);
            }
            (200 | 206, _) => {}
            _ => return self.abandon(transfer, Some(Error::Status(status))),
        }
        self.transfers.push(transfer);
    }

    /// Reports the next bytes of a request's body.
    pub fn body(&mut self, id: TransferId, mut bytes: &[u8]) {
        self.link.received(bytes.len(), self.now_ms);
        let Some(mut transfer) = self.take_transfer(id) else {
            // All that was wanted has come, and the server is still sending.
            return self.commands.push_back(Command::Cancel(id));
        };
        transfer.heard_ms = self.now_ms;
        if let Some(head) = &mut transfer.head {
            head.extend_from_slice(bytes);
            if head.len() > MAX_HEAD_BYTES {
                return self.abandon(transfer, Some(Error::WrongBytes));
            }
            return self.transfers.push(transfer);
        }
        while let Some(&member) = transfer.members.front() {
            let partial = &mut self.catalog.slots[member.slot].work().partial;
            let mut advance = |to: u64| {
                let len = to.saturating_sub(transfer.left.start).min(bytes.len() as u64);
                transfer.left.start += len;
                bytes.split_off(..len as usize).unwrap_or_default()
            };
            let (had, end) = (partial.len(), member.end().min(transfer.left.end));
            advance(member.offset + had as u64);
            // Doubling would leave a module's memory, which never shrinks, twice as large.
            let _ = partial
                .try_reserve_exact((member.content.stored_bytes() as usize).saturating_sub(had));
            partial.extend_from_slice(advance(end));
            if let (Some(key), Some(object)) = (&self.options.key, transfer.encrypted) {
                key.apply(object, member.offset + had as u64, &mut partial[had..]);
            }
            if transfer.left.start < end {
                self.keep_parts(member.slot);
                return self.transfers.push(transfer);
            }
            transfer.members.pop_front();
            if end < member.end() {
                self.keep_parts(member.slot);
                self.put_back(member.slot);
            } else if self.complete(member) {
                self.link.ignores_ranges |= transfer.is_range_ignored;
            } else {
                transfer.is_spoilt = true;
            }
        }
        if transfer.is_spoilt {
            self.link.failed(transfer.mirror, transfer.started_ms, self.now_ms);
        } else {
            self.link.succeeded();
        }
        if !bytes.is_empty() {
            self.commands.push_back(Command::Cancel(id));
        }
    }

    /// Checks a member whose stored form is all there, and tells whether it passed.
    pub(super) fn complete(&mut self, member: Member) -> bool {
        let stored = std::mem::take(&mut self.catalog.slots[member.slot].work().partial);
        let opened = member.content.open(stored).map(|bytes| self.arrived(member.slot, bytes));
        if opened.is_err() {
            self.drop_partial(member.slot);
            self.fetch_failed(member.slot, Error::WrongBytes);
        }
        opened.is_ok()
    }

    /// Reports that a request is over: at its body's end, or else because the connection failed.
    pub fn ended(&mut self, id: TransferId, is_complete: bool) {
        let Some(mut transfer) = self.take_transfer(id) else { return };
        let error = match transfer.head.as_mut() {
            Some(head) if is_complete => match self.take_live_head(std::mem::take(head)) {
                Ok(()) => return self.link.succeeded(),
                Err(error) => error,
            },
            None if is_complete => {
                // An answer that ends early is some other page, unless it is too long to be one.
                let partial = &mut self.catalog.slots[transfer.members[0].slot].work().partial;
                partial.truncate(partial.len() / PART_BYTES * PART_BYTES);
                Error::WrongBytes
            }
            _ => Error::Offline,
        };
        self.fail(transfer, Some(error));
    }

    pub(super) fn end_silent_transfers(&mut self) {
        for at in (0..self.transfers.len()).rev() {
            if self.is_due(self.transfers[at].heard_ms + u64::from(self.options.silence_ms.max(1)))
            {
                let transfer = self.transfers.swap_remove(at);
                self.abandon(transfer, Some(Error::Offline));
            }
        }
    }

    /// Drops the requests that nobody waits for and that have more than `bytes` to go.
    pub(super) fn cancel_ahead(&mut self, bytes: u64) {
        for at in (0..self.transfers.len()).rev() {
            let Transfer { members, left, .. } = &self.transfers[at];
            let is_needed =
                members.iter().any(|member| self.catalog.slots[member.slot].is_needed());
            if !is_needed && left.end - left.start > bytes {
                let transfer = self.transfers.swap_remove(at);
                self.abandon(transfer, None);
            }
        }
    }

    fn abandon(&mut self, transfer: Transfer, error: Option<Error>) {
        self.commands.push_back(Command::Cancel(transfer.id));
        self.fail(transfer, error);
    }

    fn fail(&mut self, transfer: Transfer, error: Option<Error>) {
        let slots = transfer.members.iter().map(|member| member.slot);
        let Some(error) = error else { return slots.for_each(|slot| self.put_back(slot)) };
        self.link.failed(transfer.mirror, transfer.started_ms, self.now_ms);
        slots.for_each(|slot| self.fetch_failed(slot, error));
        if transfer.head.is_some() {
            self.check_failed(error);
        }
    }
}

/// A path as a URL has it.
fn escape(path: &str) -> String {
    let mut url = String::new();
    for byte in path.bytes() {
        let digit = |value: u8| char::from(b"0123456789ABCDEF"[usize::from(value)]);
        if byte.is_ascii_alphanumeric() || b"/-_.~".contains(&byte) {
            url.push(byte.into());
        } else {
            url.extend(['%', digit(byte >> 4), digit(byte & 15)]);
        }
    }
    url
}
