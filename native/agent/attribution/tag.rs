//! What the agent notes on a Java object. It is kept in the object's JVMTI tag, which keeps nothing alive.

use ares_jvm::{Object, Result};

use crate::sandboxes::{Owner, SandboxId};
use crate::threads::RunId;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Tag {
    /// On a class, and on a loader for all its classes.
    Author(Author),
    /// On a thread, pool, loader or adapter that supervised code made.
    Owner(Owner),
    /// On a task that supervised code was the last to hand over, in that run.
    Task(Owner, RunId),
    /// On a protection domain.
    CodeSource(CodeSource),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Author {
    Jdk,
    /// Tests, libraries, the host.
    Trusted,
    /// Trusted, and acts on its own authority.
    Privileged,
    Supervised(SandboxId),
}

/// A folder or jar, as one loader uses it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CodeSource {
    /// That of its classes, as far as their place decides. The application loader takes tools from the JDK's image.
    pub author: Author,
    /// For a supervised place, the trusted ones of the same loader.
    pub neighbours: Neighbours,
}

/// The trusted entries of a loader's search path, by their number in [`super::shadowing::TrustedNames`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Neighbours(pub(super) u32);

impl Neighbours {
    pub const NONE: Self = Self(0);
}

impl Author {
    pub(super) const BITS: u32 = 21;

    pub fn sandbox(self) -> Option<SandboxId> {
        if let Self::Supervised(sandbox) = self { Some(sandbox) } else { None }
    }

    pub fn is_supervised(self) -> bool {
        self.sandbox().is_some()
    }

    /// Never 0.
    pub(super) fn pack(self) -> u64 {
        match self {
            Self::Jdk => 1,
            Self::Trusted => 2,
            Self::Privileged => 3,
            Self::Supervised(sandbox) => 4 + u64::from(sandbox.0),
        }
    }

    /// Reads the lowest [`Self::BITS`] bits.
    pub(super) fn unpack(bits: u64) -> Option<Self> {
        Some(match bits % (1 << Self::BITS) {
            0 => return None,
            1 => Self::Jdk,
            2 => Self::Trusted,
            3 => Self::Privileged,
            number => Self::Supervised(SandboxId(number as u32 - 4)),
        })
    }
}

impl Tag {
    pub fn of(object: &Object<'_>) -> Result<Option<Self>> {
        object.tag().map(|bits| Self::unpack(bits.cast_unsigned()))
    }

    pub fn put_on(self, object: &Object<'_>) -> Result<()> {
        object.set_tag(self.pack().cast_signed())
    }

    /// From the lowest bits up: an author, the variant, and the variant's number.
    fn pack(self) -> u64 {
        let (author, variant, number) = match self {
            Self::Author(author) => (author, 0, 0),
            Self::CodeSource(source) => (source.author, 1, source.neighbours.0),
            // The run's number fills what the others leave free.
            Self::Task(owner, run) => {
                let [low, middle, high, _] = run.to_le_bytes();
                let number = u32::from(owner.call_site) | u32::from_le_bytes([0, 0, middle, high]);
                (Author::Supervised(owner.sandbox), 4 | u64::from(low) << 3, number)
            }
            Self::Owner(owner) => {
                (Author::Supervised(owner.sandbox), 2 + u64::from(owner.is_counted), owner.call_site.into())
            }
        };
        author.pack() | variant << Author::BITS | u64::from(number) << 32
    }

    fn unpack(bits: u64) -> Option<Self> {
        let (author, number) = (Author::unpack(bits)?, (bits >> 32) as u32);
        Some(match bits >> Author::BITS & 7 {
            0 => Self::Author(author),
            1 => Self::CodeSource(CodeSource { author, neighbours: Neighbours(number) }),
            4 => {
                let [.., low, _, _, middle, high] = bits.to_le_bytes();
                Self::Task(
                    Owner { sandbox: author.sandbox()?, is_counted: true, call_site: number as u16 },
                    RunId::from_le_bytes([low, middle, high, 0]),
                )
            }
            variant => {
                Self::Owner(Owner { sandbox: author.sandbox()?, is_counted: variant == 3, call_site: number as u16 })
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_tag_comes_back_as_it_was() {
        let sandbox = SandboxId(2_000_000);
        let tags = [
            Tag::Author(Author::Jdk),
            Tag::Author(Author::Privileged),
            Tag::Author(Author::Supervised(SandboxId::DEFAULT)),
            Tag::Owner(Owner { sandbox, is_counted: false, call_site: u16::MAX }),
            Tag::Owner(Owner { sandbox: SandboxId::DEFAULT, is_counted: true, call_site: 0 }),
            Tag::CodeSource(CodeSource { author: Author::Trusted, neighbours: Neighbours::NONE }),
            Tag::CodeSource(CodeSource { author: Author::Supervised(sandbox), neighbours: Neighbours(u32::MAX) }),
        ];
        assert_eq!(tags.map(|tag| Tag::unpack(tag.pack())), tags.map(Some));
        assert_eq!(Tag::unpack(0), None);
    }
}
