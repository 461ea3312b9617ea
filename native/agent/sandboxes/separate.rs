//! The sandboxes that `separate: true` makes, one for each folder or jar. They share the rules of the one that is declared.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};

use super::SandboxId;

/// A policy file is too small to declare this many.
const FIRST_ID: u32 = 1 << 18;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Match {
    pub declared: SandboxId,
    pub path: Arc<Path>,
}

/// A match keeps its id, so loading a plugin again adds nothing.
#[derive(Default)]
pub(super) struct Matches(RwLock<(Vec<Match>, HashMap<Match, SandboxId>)>);

impl Matches {
    pub fn id_of(&self, declared: SandboxId, path: PathBuf) -> SandboxId {
        let (by_id, ids) = &mut *self.0.write().unwrap_or_else(PoisonError::into_inner);
        let next = SandboxId(FIRST_ID + by_id.len() as u32);
        if next >= SandboxId::UNKNOWN {
            return SandboxId::UNKNOWN;
        }
        *ids.entry(Match { declared, path: path.into() }).or_insert_with_key(|new| {
            by_id.push(new.clone());
            next
        })
    }

    pub fn get(&self, id: SandboxId) -> Option<Match> {
        let index = id.0.checked_sub(FIRST_ID)?;
        self.0.read().unwrap_or_else(PoisonError::into_inner).0.get(index as usize).cloned()
    }

    pub fn ids(&self) -> impl Iterator<Item = SandboxId> + use<> {
        let count = self.0.read().unwrap_or_else(PoisonError::into_inner).0.len();
        (FIRST_ID..).map(SandboxId).take(count)
    }

    /// The newest with that file name.
    pub fn named(&self, declared: SandboxId, file: &str) -> Option<SandboxId> {
        let (by_id, _) = &*self.0.read().unwrap_or_else(PoisonError::into_inner);
        let index = by_id.iter().rposition(|it| it.declared == declared && it.path.ends_with(file))?;
        Some(SandboxId(FIRST_ID + index as u32))
    }
}
