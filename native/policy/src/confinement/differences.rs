//! Where a child is held more tightly than supervised code itself, in plain words.

use std::path::{Path, PathBuf};

use super::Access;
use crate::Place;
use crate::rules::network::NetworkRule;

/// A rule that the kernel cannot hold a child to as it is written.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Difference {
    /// A granted pattern.
    Pattern(Place),
    /// A granted place that does not exist.
    Missing(PathBuf),
    /// A granted file, whose folder is not.
    SingleFile(PathBuf),
    /// A granted place that a child does not get at all.
    Withheld(PathBuf, Access),
    /// A folder to read that holds something out of reach.
    Split {
        /// The granted one.
        folder: PathBuf,
        /// The first such thing.
        obstacle: PathBuf,
        /// Whether the folder can be listed all the same.
        is_listed: bool,
    },
    /// A folder to write to that holds something that must not change.
    Fixed {
        /// The granted one.
        folder: PathBuf,
        /// The first such thing.
        obstacle: PathBuf,
    },
    /// Some port is granted.
    OnlyTcp,
    /// A Unix socket that a child gets.
    UnixSocket(NetworkRule),
    /// One that it does not.
    NoUnixSocket(NetworkRule),
}

impl Difference {
    /// One sentence, with paths as `show` spells them.
    pub fn explain(&self, show: impl Fn(&Path) -> String) -> String {
        match self {
            Self::Pattern(place) => {
                format!("`{}` gives a child only the matches that are there when it starts", show(&place.written()))
            }
            Self::Missing(path) => {
                format!("`{}` is not there now. A child gets it only if it is there when the child starts", show(path))
            }
            Self::SingleFile(path) => format!("a child can change `{}`, but not delete or replace it", show(path)),
            Self::Withheld(path, Access::Write) => format!("a child cannot write to `{}`", show(path)),
            Self::Withheld(path, _) => format!("a child cannot read `{}`", show(path)),
            Self::Split { folder, obstacle, is_listed } => format!(
                "`{}` is out of reach in `{}`, so in the folders on the way to it a child reads only what is there when \
                 it starts{}",
                show(obstacle),
                show(folder),
                if *is_listed { "" } else { ", and cannot list them" }
            ),
            Self::Fixed { folder, obstacle } => format!(
                "`{}` must not change in `{}`, so in the folders on the way to it a child cannot create, rename or delete \
                 anything",
                show(obstacle),
                show(folder)
            ),
            Self::OnlyTcp => "a child gets TCP only: it sends no datagram, and finds no name that needs DNS".to_owned(),
            Self::UnixSocket(rule) => format!(
                "a child gets `{}` only if it is there when the child starts, and the kernel has Landlock ABI 9",
                rule.endpoint()
            ),
            Self::NoUnixSocket(rule) => format!(
                "a child does not get `{}`. It can listen only in a whole folder, and gets none with a `deny` in it",
                rule.endpoint()
            ),
        }
    }
}
