//! Which hooks have anything to do, in one atomic word. Every gate reads it first.

use std::sync::atomic::{AtomicU64, Ordering};

use strum::VariantArray;

/// What a hook is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, VariantArray)]
pub enum Topic {
    Commands,
    Files,
    Network,
    /// Data on open sockets, which only Ares 2's send and receive flags restrict.
    Traffic,
    Exit,
    NativeCode,
    Reflection,
    Apis,
    JvmSettings,
    Environment,
    /// Seeing the system properties that the JVM was given.
    Properties,
    /// Keeping track of what supervised code makes and starts, under any policy.
    Ownership,
    /// What must be seen even before there is a supervised class.
    Always,
}

/// Something that becomes true once, and stays so.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Condition {
    /// The JVM is up.
    Started = Topic::VARIANTS.len() as isize,
    /// The agent holds the JVM's breakpoints, as it does unless a debugger does or the options say not to.
    Breakpoints,
    Debugger,
    NoDebugger,
    /// A call may be supervised: there is a supervised class, or a library that may read supervised settings.
    Awake,
    SupervisedClass,
    LoggingLibrary,
    /// A host or the JUnit extension may open runs.
    Runs,
    /// The JUnit extension has connected to the agent.
    Tests,
    TestTool,
    /// A test runner was at work before there was any supervised class.
    TestRunner,
    /// There is a test tool, and the JVM has a module path.
    ModulesUnderTest,
    /// An exception that skips a test may be made.
    AbortClass,
    /// A supervised class names `jdk.internal.misc.Unsafe`.
    InternalUnsafeInReach,
    /// `jdk.tracePinnedThreads` is known to be off.
    NoPinTracing,
    /// Some policy forbids APIs.
    ApiRules,
    /// The JDK has made the system properties anew.
    PropertiesReplaced,
    /// Supervised code has made a stream on a standard descriptor.
    StandIns,
}

/// A set of topics and conditions.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Needs(u64);

impl Needs {
    const TOPICS: u64 = (1 << Topic::VARIANTS.len()) - 1;

    /// What a hook on `topic` needs.
    pub const fn of(topic: Topic) -> Self {
        let needs = Self(1 << topic as u32).and(Condition::Started);
        if matches!(topic, Topic::Always) { needs } else { needs.and(Condition::Awake) }
    }

    pub const fn and(self, condition: Condition) -> Self {
        Self(self.0 | 1 << condition as u32)
    }

    pub fn topics(is_included: impl Fn(Topic) -> bool) -> Self {
        Self(Topic::VARIANTS.iter().filter(|topic| is_included(**topic)).map(|topic| 1 << *topic as u32).sum())
    }
}

#[derive(Default)]
pub struct Watch(AtomicU64);

impl Watch {
    #[inline]
    pub fn meets(&self, needs: Needs) -> bool {
        self.0.load(Ordering::Acquire) & needs.0 == needs.0
    }

    pub fn covers(&self, topic: Topic) -> bool {
        self.meets(Needs::of(topic))
    }

    pub fn holds(&self, condition: Condition) -> bool {
        self.meets(Needs::default().and(condition))
    }

    pub fn note(&self, condition: Condition) {
        self.0.fetch_or(1 << condition as u32, Ordering::AcqRel);
    }

    /// Changes over to `topics`. While `change_rules` runs, the old and the new ones are watched. One caller at a time.
    pub fn switch(&self, topics: Needs, change_rules: impl FnOnce()) {
        self.0.fetch_or(topics.0, Ordering::AcqRel);
        change_rules();
        self.0.fetch_and(topics.0 | !Needs::TOPICS, Ordering::AcqRel);
    }
}
