//! Limits what a run writes to stdout and stderr. The first half of its allowance passes at once, and the last half is
//! held back until the run is over.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Mutex;

use ares_policy::Size;

use super::RunId;
use crate::sync::lock;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Out,
    Err,
}

#[derive(Default)]
pub struct Outputs(Mutex<BTreeMap<RunId, Output>>);

struct Output {
    limit: Size,
    /// How much may yet pass at once.
    room: usize,
    out: Tail,
    err: Tail,
}

#[derive(Default)]
struct Tail {
    bytes: VecDeque<u8>,
    dropped: usize,
}

fn is_within_character(byte: &u8) -> bool {
    byte & 0xc0 == 0x80
}

impl Output {
    fn half(limit: Size) -> usize {
        usize::try_from(limit.0 / 2).unwrap_or(usize::MAX)
    }

    fn tail(&mut self, stream: Stream) -> &mut Tail {
        if stream == Stream::Out { &mut self.out } else { &mut self.err }
    }

    fn write(&mut self, stream: Stream, bytes: &[u8]) -> usize {
        let (head, rest) = bytes.split_at(self.room.min(bytes.len()));
        let (head, rest) = bytes.split_at(
            head.len() + rest.iter().take(3).take_while(|it| !head.is_empty() && is_within_character(it)).count(),
        );
        self.room = self.room.saturating_sub(head.len());
        self.tail(stream).bytes.extend(rest);
        // The longer stream gives way, so that a flood on one does not wash away a line on the other.
        let (half, held) = (Self::half(self.limit), self.out.bytes.len() + self.err.bytes.len());
        let (longer, shorter) = match self.out.bytes.len() >= self.err.bytes.len() {
            true => (&mut self.out, &mut self.err),
            false => (&mut self.err, &mut self.out),
        };
        if held > half {
            shorter.keep(half / 2);
            longer.keep(half - shorter.bytes.len());
        }
        head.len()
    }
}

impl Tail {
    fn keep(&mut self, most: usize) {
        let excess = self.bytes.len().saturating_sub(most);
        if excess > 0 {
            let excess = excess + self.bytes.range(excess..).take(3).take_while(|it| is_within_character(it)).count();
            self.bytes.drain(..excess);
            self.dropped += excess;
        }
    }
}

impl Outputs {
    pub(super) fn open(&self, run: RunId, limit: Size) {
        let output = Output { limit, room: Output::half(limit), out: Tail::default(), err: Tail::default() };
        lock(&self.0).extend(limit.limit().map(|_| (run, output)));
    }

    /// How many of `bytes` may be written now. The rest is held back or dropped.
    pub fn write(&self, run: RunId, stream: Stream, bytes: &[u8]) -> usize {
        lock(&self.0).get_mut(&run).map_or(bytes.len(), |output| output.write(stream, bytes))
    }

    /// Ends the limit, and gives what is left to write to each stream.
    pub fn finish(&self, run: RunId) -> [Vec<u8>; 2] {
        let Some(Output { limit, out, err, .. }) = lock(&self.0).remove(&run) else { return Default::default() };
        [out, err].map(|Tail { bytes, dropped }| {
            let notice = format!("\n[ares dropped {dropped} bytes here. The limit for output is {limit}.]\n");
            notice.bytes().filter(|_| dropped > 0).chain(bytes).collect()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What reaches each stream under a limit of 16 bytes.
    fn shown(writes: &[(Stream, &str)]) -> [String; 2] {
        let (outputs, mut shown) = (Outputs::default(), [Vec::new(), Vec::new()]);
        outputs.open(1, Size(16));
        for (stream, text) in writes {
            shown[*stream as usize].extend(&text.as_bytes()[..outputs.write(1, *stream, text.as_bytes())]);
        }
        shown.iter_mut().zip(outputs.finish(1)).for_each(|(head, tail)| head.extend(tail));
        shown.map(|bytes| String::from_utf8(bytes).unwrap())
    }

    fn gap(bytes: usize) -> String {
        format!("\n[ares dropped {bytes} bytes here. The limit for output is 16 bytes.]\n")
    }

    #[test]
    fn output_within_the_limit_is_whole() {
        assert_eq!(shown(&[(Stream::Out, "0123456789"), (Stream::Err, "abcdef")]), ["0123456789", "abcdef"]);
    }

    #[test]
    fn the_first_and_last_part_are_kept() {
        let flood =
            [(Stream::Out, "first 01"), (Stream::Err, "!"), (Stream::Out, "23456789"), (Stream::Out, "89 last")];
        assert_eq!(shown(&flood), [format!("first 01{}89 last", gap(8)), "!".to_owned()]);
    }

    #[test]
    fn no_character_is_cut_in_two() {
        assert_eq!(shown(&[(Stream::Out, &"€".repeat(10))])[0], format!("€€€{}€€", gap(15)));
    }
}
