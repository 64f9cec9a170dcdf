//! The Ogg container (RFC 3533) around Vorbis and Opus.

use std::io::Cursor;

use ogg::{Packet, PacketReader};

use super::{CUT_SHORT, Flaw, field};

const PAGE_SIGNATURE: &[u8] = b"OggS";
const PAGE_HEADER_BYTES: usize = 27;
const LAST_PAGE_FLAG: u8 = 4;
const GARBLED: Flaw = Flaw::Damaged("an Ogg page is garbled");

/// The start of a file's first packet, which names its codec.
pub(super) fn first_packet(bytes: &[u8]) -> Option<&[u8]> {
    let segments = usize::from(*bytes.get(PAGE_HEADER_BYTES - 1)?);
    bytes.get(PAGE_HEADER_BYTES + segments..).filter(|_| bytes.starts_with(PAGE_SIGNATURE))
}

/// A file that holds one stream, with no page missing.
#[derive(Clone, Copy)]
pub struct OggFile<'a> {
    /// The stream.
    pub pages: &'a [u8],
    /// What follows the last page, such as a stray ID3 tag.
    pub trailer: &'a [u8],
    /// The stream's position, in samples, at its end.
    pub last_granule: u64,
}

impl<'a> OggFile<'a> {
    /// Walks the page headers, because the `ogg` crate passes over gaps and a missing end.
    pub fn open(bytes: &'a [u8]) -> Result<Self, Flaw> {
        let several_streams = || Flaw::Unsupported("several Ogg streams in one file".into());
        let first = Page::read(bytes)?;
        let (mut rest, mut sequence, mut last_granule) = (bytes, first.sequence, 0);
        loop {
            let page = Page::read(rest)?;
            if page.serial != first.serial {
                return Err(several_streams());
            }
            if page.sequence != sequence {
                return Err(Flaw::Damaged("an Ogg page is missing"));
            }
            rest = rest.get(page.size_bytes..).ok_or(CUT_SHORT)?;
            sequence = sequence.wrapping_add(1);
            last_granule = page.granule.unwrap_or(last_granule);
            if page.is_last {
                break;
            }
        }
        if rest.windows(PAGE_SIGNATURE.len()).any(|bytes| bytes == PAGE_SIGNATURE) {
            return Err(several_streams());
        }
        Ok(Self { pages: &bytes[..bytes.len() - rest.len()], trailer: rest, last_granule })
    }

    /// The stream's packets, each page's checksum being checked on the way.
    pub fn packets(self) -> impl Iterator<Item = Result<Packet, Flaw>> + 'a {
        let mut reader = PacketReader::new(Cursor::new(self.pages));
        std::iter::from_fn(move || reader.read_packet().map_err(|_| GARBLED).transpose())
    }

    /// The `index`th packet, which must be a header that starts with `signature`.
    pub fn header(self, index: usize, signature: &[u8]) -> Result<Vec<u8>, Flaw> {
        let packets = self.packets().take(index + 1).collect::<Result<Vec<_>, _>>()?;
        let header = packets.into_iter().nth(index).map(|packet| packet.data);
        let header = header.filter(|header| header.starts_with(signature));
        header.ok_or(Flaw::Damaged("a header is missing"))
    }

    /// The packets after the headers. Empty ones carry no sound.
    pub fn sound_packets(self, headers: usize) -> impl Iterator<Item = Result<Packet, Flaw>> + 'a {
        self.packets().skip(headers).filter(|packet| !matches!(packet, Ok(p) if p.data.is_empty()))
    }

    /// The position of the first decoded sample, found by counting back from the first page's end.
    ///
    /// It is positive in a piece cut from a longer stream, and negative if the start is trimmed.
    pub fn first_position(
        self,
        headers: usize,
        mut samples_in: impl FnMut(&[u8]) -> Result<u64, Flaw>,
    ) -> Result<i64, Flaw> {
        let mut samples = 0;
        for packet in self.sound_packets(headers) {
            let packet = packet?;
            samples += samples_in(&packet.data)? as i64;
            if packet.last_in_page() && samples > 0 {
                let position = (packet.absgp_page() as i64).saturating_sub(samples);
                // On the last page, a shortfall is padding at the end.
                let is_last = packet.absgp_page() == self.last_granule;
                return Ok(if is_last { position.max(0) } else { position });
            }
        }
        Ok(0)
    }
}

/// For each channel of a Vorbis or Opus stream, its index in WAV's order.
pub fn channel_order(channels: usize) -> &'static [usize] {
    match channels {
        3 => &[0, 2, 1],
        5 => &[0, 2, 1, 3, 4],
        6 => &[0, 2, 1, 4, 5, 3],
        7 => &[0, 2, 1, 5, 6, 4, 3],
        8 => &[0, 2, 1, 6, 7, 4, 5, 3],
        _ => &[0, 1, 2, 3][..channels],
    }
}

/// The comments in the list that Vorbis and Opus share, which starts with a vendor string.
pub fn comments(mut list: &[u8]) -> Result<Vec<&[u8]>, Flaw> {
    let _vendor = take_counted(&mut list)?;
    (0..take_count(&mut list)?).map(|_| take_counted(&mut list)).collect()
}

fn take_count(list: &mut &[u8]) -> Result<usize, Flaw> {
    let count = u32::from_le_bytes(field(list, 0)?);
    *list = &list[4..];
    Ok(count as usize)
}

fn take_counted<'a>(list: &mut &'a [u8]) -> Result<&'a [u8], Flaw> {
    let length = take_count(list)?;
    list.split_off(..length).ok_or(CUT_SHORT)
}

struct Page {
    is_last: bool,
    /// `None` when no packet ends on the page.
    granule: Option<u64>,
    serial: u32,
    sequence: u32,
    size_bytes: usize,
}

impl Page {
    fn read(bytes: &[u8]) -> Result<Self, Flaw> {
        let header: [u8; PAGE_HEADER_BYTES] = field(bytes, 0)?;
        if !header.starts_with(PAGE_SIGNATURE) {
            return Err(GARBLED);
        }
        let body_start = PAGE_HEADER_BYTES + usize::from(header[26]);
        let segments = bytes.get(PAGE_HEADER_BYTES..body_start).ok_or(CUT_SHORT)?;
        Ok(Self {
            is_last: header[5] & LAST_PAGE_FLAG != 0,
            granule: i64::from_le_bytes(field(&header, 6)?).try_into().ok(),
            serial: u32::from_le_bytes(field(&header, 14)?),
            sequence: u32::from_le_bytes(field(&header, 18)?),
            size_bytes: body_start + segments.iter().map(|&size| usize::from(size)).sum::<usize>(),
        })
    }
}
