//! What the agent knows for the whole JVM. It lives in native memory, out of reflection's reach.

use std::sync::atomic::{AtomicU16, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use arc_swap::{ArcSwap, Guard};
use ares_policy::rules::network::Network;
use ares_policy::rules::supervision::Supervision;
use ares_policy::{Permission, Policy, Site};

use crate::audit::AuditLog;
use crate::log;
use crate::options::Options;

static AGENT: OnceLock<Agent> = OnceLock::new();
/// The [`Topic`]s that the active policy guards, with the two bits below. Every gate reads this first.
static WATCHED: AtomicU16 = AtomicU16::new(0);
const HAS_SUPERVISED_CLASS: u16 = 1 << 15;
/// No call can be supervised until there is a supervised class, or a library that may read supervised settings.
const IS_AWAKE: u16 = 1 << 14;

pub struct Agent {
    pub options: Options,
    pub site: Arc<Site>,
    /// That of the first policy. A class's author never changes, whatever policy is active.
    pub supervision: Supervision,
    /// Whether `except` may name classes in supervised locations. Ares 2's test classes never lie there.
    pub excepts_in_locations: bool,
    pub audit: Option<AuditLog>,
    policy: ArcSwap<Policy>,
}

/// What a hook is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Commands,
    Files,
    Network,
    /// Data on open sockets, which only Ares 2's send and receive flags restrict.
    Traffic,
    Exit,
    NativeCode,
    Reflection,
    /// Keeping track of what supervised code makes and starts, under any policy.
    Ownership,
    /// What must be seen even before there is a supervised class.
    Always,
}

impl Topic {
    const fn bit(self) -> u16 {
        1 << self as u16
    }

    /// Whether a hook on this topic has anything to do.
    #[inline]
    pub fn is_watched(self) -> bool {
        let needed = if self == Self::Always { self.bit() } else { self.bit() | IS_AWAKE };
        WATCHED.load(Ordering::Acquire) & needed == needed
    }
}

/// The agent. No hook is set before there is one.
pub fn agent() -> &'static Agent {
    AGENT.get().unwrap_or_else(|| log::stop("a hook ran before the agent was loaded"))
}

/// The agent, unless this JVM is left alone.
pub fn installed() -> Option<&'static Agent> {
    AGENT.get()
}

impl Agent {
    pub fn install(options: Options, policy: Policy, audit: Option<AuditLog>) {
        let _ = AGENT.set(Self {
            options,
            site: policy.site.clone(),
            supervision: policy.supervision.clone(),
            excepts_in_locations: policy.format != ares_policy::Format::Ares2,
            audit,
            policy: ArcSwap::from_pointee(policy),
        });
    }

    /// The active policy. Takes no lock.
    pub fn policy(&self) -> Guard<Arc<Policy>> {
        self.policy.load()
    }

    /// Makes `policy` the one for the whole JVM, and the hooks that it needs active.
    pub fn activate(&self, policy: Arc<Policy>) {
        let guarded = [
            (Topic::Commands, policy.commands.is_guarded()),
            (Topic::Files, policy.files.is_guarded()),
            (Topic::Network, policy.network.is_guarded()),
            (Topic::Traffic, policy.network.rules().is_some_and(Network::restricts_traffic)),
            (Topic::Exit, policy.exit == Permission::Deny),
            (Topic::NativeCode, policy.native_code == Permission::Deny),
            (Topic::Reflection, policy.reflection == Permission::Deny),
            (Topic::Ownership, true),
            (Topic::Always, true),
        ];
        let topics =
            guarded.iter().filter(|(_, is_guarded)| *is_guarded).fold(0, |topics, (topic, _)| topics | topic.bit());
        // While the two change places, the hooks of both are active.
        WATCHED.fetch_or(topics, Ordering::AcqRel);
        self.policy.store(policy);
        WATCHED.fetch_and(topics | HAS_SUPERVISED_CLASS | IS_AWAKE, Ordering::AcqRel);
    }
}

/// Notes that there is a supervised class, and says whether it is the first.
pub fn note_supervised_class() -> bool {
    WATCHED.fetch_or(HAS_SUPERVISED_CLASS | IS_AWAKE, Ordering::AcqRel) & HAS_SUPERVISED_CLASS == 0
}

/// Makes the hooks look at calls, though there may be no supervised class yet.
pub fn wake() {
    WATCHED.fetch_or(IS_AWAKE, Ordering::AcqRel);
}

pub fn has_supervised_class() -> bool {
    WATCHED.load(Ordering::Acquire) & HAS_SUPERVISED_CLASS != 0
}

/// Takes a lock, even one that a panic has left behind. Never call into Java while holding it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
