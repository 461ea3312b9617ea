//! Keeps a folder in its place while the kernel follows a path that leaves it by `..`.
//!
//! The kernel climbs from wherever the folder is at that moment, which a second thread could change after the check. So
//! such a call and a rename of that folder never overlap. Folders are told by their names, which no move can disguise.

use std::ffi::OsString;
use std::path::Path;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use ares_policy::rules::files::{FileAccess, Operation};

use crate::guards::Call;
use crate::hooks::{Outcome, Stop};
use crate::sync::lock;

/// Opening a FIFO can take for ever. After this long, the call that has waited for it counts as unreadable.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct CallsInFlight {
    calls: Mutex<Vec<Names>>,
    one_ended: Condvar,
}

/// The names of the folders that a call leaves by `..`, and of the file that it moves.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Names {
    left: Vec<OsString>,
    moved: Option<OsString>,
}

impl Names {
    pub fn of(call: &Call<'_>, accesses: &[FileAccess]) -> Self {
        let mut names = Self::default();
        for (operation, path) in accesses.iter().filter_map(|it| Some((&it.operation, it.path.as_deref()?))) {
            if matches!(operation, Operation::MoveTo(_)) {
                names.moved = path.file_name().map(Into::into);
            }
            if !climbs(path) {
                continue;
            }
            for folder in path.ancestors().filter(|start| start.ends_with("..")).filter_map(Path::parent) {
                let real = call.agent.site.real_path(folder);
                if call.enforcer.is_movable(&real) {
                    names.left.extend(folder.iter().chain(real.file_name()).map(Into::into));
                }
            }
        }
        names
    }

    fn moves_what_is_left_by(&self, other: &Self) -> bool {
        self.moved.as_ref().is_some_and(|moved| other.left.contains(moved))
    }

    /// Runs the gated method once no call is in its way, if there could be one.
    pub fn proceed(self, call: &Call<'_>) -> Outcome {
        let Some(native) = call.native().ok().filter(|_| self != Self::default()) else { return Ok(()) };
        let CallsInFlight { calls, one_ended } = &call.file_calls;
        let is_blocked = |calls: &mut Vec<Self>| {
            calls.iter().any(|other| self.moves_what_is_left_by(other) || other.moves_what_is_left_by(&self))
        };
        let (mut in_flight, wait) =
            one_ended.wait_timeout_while(lock(calls), PATIENCE, is_blocked).unwrap_or_else(PoisonError::into_inner);
        if wait.timed_out() {
            return Err(Stop::Unreadable);
        }
        in_flight.push(self.clone());
        drop(in_flight);
        native.proceed();
        let mut in_flight = lock(calls);
        in_flight.iter().position(|other| *other == self).map(|index| in_flight.swap_remove(index));
        one_ended.notify_all();
        Ok(())
    }
}

pub fn climbs(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().split(|byte| *byte == b'/').any(|part| part == b"..")
}
