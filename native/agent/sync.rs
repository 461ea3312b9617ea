//! Locks that a panic does not make useless.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Never call Java code while holding the result.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
