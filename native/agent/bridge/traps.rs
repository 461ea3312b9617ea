//! Breakpoints that last a moment. Several parties may want the same one.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::jvmti::Method;
use crate::state::lock;

static HOLDERS: Mutex<BTreeMap<(Method, i64, Purpose), u32>> = Mutex::new(BTreeMap::new());
/// Spares the guards' own breakpoints the lock.
static HAS_ANY: AtomicBool = AtomicBool::new(false);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    Probe,
    Ending,
}

/// Breakpoints that are cleared on drop.
pub struct Traps {
    purpose: Purpose,
    held: BTreeSet<(Method, i64)>,
}

impl Traps {
    pub fn new(purpose: Purpose) -> Self {
        Self { purpose, held: BTreeSet::new() }
    }

    /// Does nothing beside a debugger, which holds all breakpoints.
    pub fn set(&mut self, method: Method, locations: impl Iterator<Item = i64>) {
        let mut holders = lock(&HOLDERS);
        HAS_ANY.store(true, Ordering::Release);
        for location in locations {
            if !self.held.contains(&(method, location)) && method.set_breakpoint(location).is_ok() {
                self.held.insert((method, location));
                *holders.entry((method, location, self.purpose)).or_default() += 1;
            }
        }
    }
}

impl Drop for Traps {
    fn drop(&mut self) {
        let mut holders = lock(&HOLDERS);
        for &(method, location) in &self.held {
            let key = (method, location, self.purpose);
            match holders.get_mut(&key) {
                Some(count) if *count > 1 => *count -= 1,
                _ => drop(holders.remove(&key)),
            }
            if holders.range((method, location, Purpose::Probe)..=(method, location, Purpose::Ending)).next().is_none()
            {
                // It is gone already if the class was rewritten or unloaded.
                let _ = method.clear_breakpoint(location);
            }
        }
        HAS_ANY.store(!holders.is_empty(), Ordering::Release);
    }
}

pub fn is_set(purpose: Purpose, method: Method, location: i64) -> bool {
    HAS_ANY.load(Ordering::Acquire) && lock(&HOLDERS).contains_key(&(method, location, purpose))
}
