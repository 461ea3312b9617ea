//! Under `mode=audit`, a command that is put into a builder and then started counts once.
//!
//! The builder's record is held back. If no such command is ever started it is written, since it would have been denied.

use std::collections::VecDeque;
use std::sync::Mutex;

use ares_policy::audit::Denial;

use crate::sync::lock;

/// Beyond so many, the oldest is written.
const MOST_HELD: usize = 256;

/// Each with its thread's name.
#[derive(Default)]
pub struct Drafts(Mutex<VecDeque<(Denial, String)>>);

impl Drafts {
    /// Takes a command that went ahead, and gives what is to be written now.
    pub fn sift(&self, denial: Denial, thread: String) -> Option<(Denial, String)> {
        let mut held = lock(&self.0);
        if denial.details.draft {
            held.push_back((denial, thread));
            return (held.len() > MOST_HELD).then(|| held.pop_front())?;
        }
        let is_its = |(draft, _): &(Denial, String)| {
            draft.details.sandbox == denial.details.sandbox && denial.details.words.starts_with(&draft.details.words)
        };
        if let Some(index) = held.iter().rposition(is_its) {
            held.remove(index);
        }
        Some((denial, thread))
    }

    pub fn take_all(&self) -> VecDeque<(Denial, String)> {
        std::mem::take(&mut lock(&self.0))
    }
}
