//! Adds the rules that Ares 1's annotations stand for to a test's policy.

use crate::{Policy, Section};

impl Policy {
    /// This policy with the files and endpoints of `further` as well, and with its limit on threads if it guards them.
    pub fn extended_by(&self, further: &Self) -> Self {
        let mut sum = self.clone();
        if let Some(more) = further.files.rules() {
            match &mut sum.files {
                Section::Guarded(files) => {
                    files.grants.extend_from_slice(&more.grants);
                    files.deny.extend_from_slice(&more.deny);
                }
                // What is denied must hold under `files: allow` too.
                Section::Unguarded if !more.deny.is_empty() => sum.files = further.files.clone(),
                Section::Unguarded => {}
            }
        }
        if let (Section::Guarded(network), Some(more)) = (&mut sum.network, further.network.rules()) {
            network.rules.extend_from_slice(&more.rules);
        }
        if let Some(more) = further.threads.rules() {
            match &mut sum.threads {
                Section::Guarded(threads) => threads.limit = more.limit.clone(),
                Section::Unguarded => sum.threads = further.threads.clone(),
            }
        }
        sum
    }
}
