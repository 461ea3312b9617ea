//! What a method means to a stack walk, worked out once for each.

use std::sync::atomic::{AtomicU64, Ordering};

use super::classes::{self, Author};
use super::landmarks::{self, Landmark};
use crate::jvmti::{Env, Method, Result};

const CACHE_BITS: u32 = 14;
/// A method's id in the upper 48 bits, and its role in the lower 16. A newcomer pushes out whoever has its place,
/// so the cache takes no lock, never grows, and holds nothing that could keep a class alive.
static CACHE: [AtomicU64; 1 << CACHE_BITS] = [const { AtomicU64::new(0) }; 1 << CACHE_BITS];

#[derive(Debug, Clone, Copy)]
pub struct Role {
    pub author: Author,
    pub is_initialiser: bool,
    /// The landmark's row, counted from 1.
    row: u8,
}

impl Role {
    #[inline]
    pub fn of(env: Env<'_>, method: Method) -> Result<Self> {
        let id = method.id();
        // The ids of one class are neighbours. So are their places, and few pages of the cache are ever touched.
        let place = CACHE.get(((id >> 3) ^ (id >> (3 + CACHE_BITS))) as usize % CACHE.len());
        if let Some(entry) = place.map(|place| place.load(Ordering::Relaxed)).filter(|entry| entry >> 16 == id) {
            return Ok(Self::unpack(entry as u16));
        }
        let role = Self::work_out(env, method)?;
        if let Some(place) = place.filter(|_| id >> 48 == 0) {
            place.store(id << 16 | u64::from(role.pack()), Ordering::Relaxed);
        }
        Ok(role)
    }

    #[cold]
    fn work_out(env: Env<'_>, method: Method) -> Result<Self> {
        let class = method.class(env)?;
        let (author, name) = (classes::author(&class)?, method.name()?);
        Ok(Self { author, is_initialiser: name == "<clinit>", row: landmarks::row(&class, author, method, &name)? })
    }

    pub fn landmark(self) -> Option<Landmark> {
        landmarks::at(self.row)
    }

    /// Whether the frame's author is all there is to know.
    pub fn is_plain(self) -> bool {
        self.row == 0 && !self.is_initialiser
    }

    fn pack(self) -> u16 {
        u16::from(self.row) << 8 | u16::from(self.is_initialiser) << 4 | self.author as u16
    }

    fn unpack(bits: u16) -> Self {
        Self {
            author: Author::from_code(i64::from(bits & 0xf)).unwrap_or(Author::Supervised),
            is_initialiser: bits & 0x10 != 0,
            row: (bits >> 8) as u8,
        }
    }
}
