//! Breakpoints that last a moment. Several parties may want the same one.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use ares_jvm::Position;

use crate::sync::lock;

#[derive(Default)]
pub struct TemporaryBreakpoints {
    /// How many parties hold each.
    holders: Mutex<BTreeMap<Position, usize>>,
    /// Spares the guards' own breakpoints the lock.
    has_any: AtomicBool,
}

/// One party's breakpoints, which are cleared on drop.
pub struct Held {
    all: Arc<TemporaryBreakpoints>,
    positions: BTreeSet<Position>,
}

impl TemporaryBreakpoints {
    pub fn hold(self: &Arc<Self>) -> Held {
        Held { all: self.clone(), positions: BTreeSet::new() }
    }

    pub fn is_set(&self, position: Position) -> bool {
        self.has_any.load(Ordering::Acquire) && lock(&self.holders).contains_key(&position)
    }
}

impl Held {
    /// Does nothing beside a debugger, which holds all breakpoints.
    pub fn set(&mut self, positions: impl Iterator<Item = Position>) {
        let mut holders = lock(&self.all.holders);
        self.all.has_any.store(true, Ordering::Release);
        for position in positions {
            if !self.positions.contains(&position) && position.set_breakpoint().is_ok() {
                self.positions.insert(position);
                *holders.entry(position).or_default() += 1;
            }
        }
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        let mut holders = lock(&self.all.holders);
        for position in &self.positions {
            let count = holders.entry(*position).or_insert(1);
            *count -= 1;
            if *count == 0 {
                holders.remove(position);
                // It is gone already if the class was rewritten or unloaded.
                let _ = position.clear_breakpoint();
            }
        }
        self.all.has_any.store(!holders.is_empty(), Ordering::Release);
    }
}
