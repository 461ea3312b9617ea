//! Marks on the objects that belong to supervised code. A mark is a JVMTI tag, which keeps nothing alive.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex};

use super::Origin;
use crate::jvmti::{Env, Object, Result};
use crate::state::lock;

/// Past this many different places in the code, marks name nobody. They still mark.
const MAX_ORIGINS: usize = 1 << 14;

static ORIGINS: LazyLock<Mutex<Origins>> = LazyLock::new(Mutex::default);
/// Reading a tag takes a lock in the JVM, and is needless while nothing of its sort is marked.
static HAS_THREAD: AtomicBool = AtomicBool::new(false);
static HAS_POOL: AtomicBool = AtomicBool::new(false);

#[derive(Default)]
struct Origins {
    by_number: Vec<Arc<Origin>>,
    numbers: HashMap<Arc<Origin>, usize>,
}

/// Says that supervised code made an object, and where.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Mark(i64);

impl Mark {
    /// Set in every mark, and in no other tag.
    const IS_MARK: i64 = 1 << 62;
    const IS_UNCOUNTED: i64 = 1 << 61;
    const NUMBER: i64 = 0xffff_ffff;

    pub fn new(origin: Origin) -> Self {
        let Origins { by_number, numbers } = &mut *lock(&ORIGINS);
        let number = numbers.get(&origin).copied().unwrap_or(by_number.len());
        if number == by_number.len() && number < MAX_ORIGINS {
            let origin = Arc::new(origin);
            numbers.insert(origin.clone(), number);
            by_number.push(origin);
        }
        Self(Self::IS_MARK | number as i64)
    }

    /// The same mark, for a pool whose threads the policy does not count.
    pub fn uncounted(self) -> Self {
        Self(self.0 | Self::IS_UNCOUNTED)
    }

    pub fn is_counted(self) -> bool {
        self.0 & Self::IS_UNCOUNTED == 0
    }

    pub fn origin(self) -> Origin {
        lock(&ORIGINS)
            .by_number
            .get((self.0 & Self::NUMBER) as usize)
            .map_or_else(Origin::unknown, |origin| Origin::clone(origin))
    }
}

pub fn of(object: &Object<'_>) -> Result<Option<Mark>> {
    Ok(Some(object.tag()?).filter(|tag| tag & Mark::IS_MARK != 0).map(Mark))
}

pub fn set(object: &Object<'_>, mark: Mark) -> Result<()> {
    object.set_tag(mark.0)
}

pub fn set_on_thread(thread: &Object<'_>, mark: Mark) -> Result<()> {
    HAS_THREAD.store(true, Ordering::Release);
    set(thread, mark)
}

pub fn of_current_thread(env: Env<'_>) -> Result<Option<Mark>> {
    if HAS_THREAD.load(Ordering::Acquire) { of(&env.current_thread()?) } else { Ok(None) }
}

pub fn set_on_pool(pool: &Object<'_>, mark: Mark) -> Result<()> {
    HAS_POOL.store(true, Ordering::Release);
    set(pool, mark)
}

/// The mark of the pool that `pool` gives, which is not asked for while no pool is marked.
pub fn of_pool<'e>(pool: impl FnOnce() -> Result<Object<'e>>) -> Result<Option<Mark>> {
    if HAS_POOL.load(Ordering::Acquire) { of(&pool()?) } else { Ok(None) }
}
