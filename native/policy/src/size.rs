//! Amounts of output and memory.

use std::fmt::{self, Display};

/// A number of bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size(pub u64);

impl Size {
    /// 2 to the 20th bytes, as in the JVM's own flags.
    pub const MEGABYTE: Self = Self(1 << 20);
    /// No limit.
    pub const UNLIMITED: Self = Self(u64::MAX);

    /// The bytes, unless there is no limit.
    pub fn limit(self) -> Option<u64> {
        (self != Self::UNLIMITED).then_some(self.0)
    }
}

impl Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(bytes) = self.limit() else { return f.write_str("unlimited") };
        let units = [("GB", 30), ("MB", 20), ("KB", 10)].into_iter();
        let (unit, shift) = units.clone().find(|(_, shift)| bytes.trailing_zeros() >= *shift).unwrap_or(("bytes", 0));
        write!(f, "{} {unit}", bytes >> shift)
    }
}
