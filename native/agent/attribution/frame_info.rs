//! What a method means to a stack walk, worked out once for each.

use std::sync::atomic::{AtomicU64, Ordering};

use ares_jvm::{Env, Frame, Method, Result};

use super::known_methods::{self, KnownMethod};
use super::{Attribution, Author};
use crate::sandboxes::SandboxId;

const INDEX_BITS: u32 = 14;
const INFO_BITS: u32 = Author::BITS + 9;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FrameInfo {
    pub author: Author,
    pub is_initialiser: bool,
    /// Its row among the known methods, counted from 1, or 0.
    pub(super) row: u8,
}

impl FrameInfo {
    pub fn known(self) -> Option<KnownMethod> {
        known_methods::at(self.row)
    }

    pub fn is(self, method: KnownMethod) -> bool {
        self.known() == Some(method)
    }

    /// Whether the frame's author is all there is to know.
    pub(super) fn is_plain(self) -> bool {
        self.row == 0 && !self.is_initialiser
    }
}

/// Two places for each method. A newcomer pushes another out, so the cache takes no lock, never grows, and keeps no class alive.
///
/// An entry holds the upper bits of a method's id, and then its info. Those bits and the place give the whole id.
pub(super) struct Cache(Box<[[AtomicU64; 2]]>);

impl Cache {
    pub fn new() -> Self {
        Self((0..1 << INDEX_BITS).map(|_| Default::default()).collect())
    }

    fn places(&self, id: u64) -> Option<&[AtomicU64; 2]> {
        self.0.get(((id ^ id >> INDEX_BITS) % (1 << INDEX_BITS)) as usize)
    }

    #[inline]
    fn get(&self, id: u64) -> Option<FrameInfo> {
        let mut entries = self.places(id)?.iter().map(|place| place.load(Ordering::Relaxed));
        let entry = entries.find(|it| it >> INFO_BITS == id >> INDEX_BITS)?;
        let (author, rest) = (Author::unpack(entry)?, entry >> Author::BITS);
        Some(FrameInfo { author, is_initialiser: rest & 0x100 != 0, row: rest as u8 })
    }

    fn put(&self, id: u64, info: FrameInfo) {
        let rest = u64::from(info.is_initialiser) << 8 | u64::from(info.row);
        if let Some(([first, second], upper)) = self.places(id).zip((id >> INDEX_BITS).checked_mul(1 << INFO_BITS)) {
            let entry = upper | rest << Author::BITS | info.author.pack();
            second.store(first.swap(entry, Ordering::Relaxed), Ordering::Relaxed);
        }
    }
}

impl Attribution {
    #[inline]
    pub fn frame_info(&self, env: Env<'_>, method: Method) -> Result<FrameInfo> {
        self.frame_infos.get(method.id()).map_or_else(|| self.work_out(env, method), Ok)
    }

    /// Whose code a frame runs, if that is supervised.
    pub fn sandbox_at(&self, env: Env<'_>, frame: &Frame) -> Option<SandboxId> {
        self.frame_info(env, frame.method).ok()?.author.sandbox()
    }

    /// That of the innermost among `frames` that is supervised.
    pub fn innermost_sandbox(&self, env: Env<'_>, frames: &[Frame]) -> Option<SandboxId> {
        frames.iter().find_map(|frame| self.sandbox_at(env, frame))
    }

    #[cold]
    fn work_out(&self, env: Env<'_>, method: Method) -> Result<FrameInfo> {
        let class = method.class(env)?;
        let (author, name) = (self.author(&class)?, method.name()?);
        let row = known_methods::row(&self.agent.roles, &class, author, method, &name)?;
        let info = FrameInfo { author, is_initialiser: name == "<clinit>", row };
        self.frame_infos.put(method.id(), info);
        Ok(info)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cache_never_answers_for_another_method() {
        let (cache, id) = (Cache::new(), 0x7f12_3456_7898);
        let info = FrameInfo { author: Author::Supervised(SandboxId(77)), is_initialiser: true, row: 255 };
        cache.put(id, info);
        cache.put(1 << 50, info);
        assert_eq!(cache.get(id), Some(info));
        let others = (0..64).flat_map(|bit| [id ^ 1 << bit, id ^ 0x4001 << bit]).chain([0, 1, 1 << 50]);
        assert_eq!(others.filter_map(|other| cache.get(other)).count(), 0);
    }
}
