//! How long a test may take.

use std::fmt::{self, Display};
use std::time::Duration;

use crate::{Format, Policy};

/// A time, or no limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TimeLimit(pub Duration);

impl TimeLimit {
    /// What holds if no policy says.
    pub const DEFAULT: Self = Self(Duration::from_secs(10));
    /// No limit.
    pub const UNLIMITED: Self = Self(Duration::MAX);

    /// The time, unless there is no limit.
    pub fn limit(self) -> Option<Duration> {
        (self != Self::UNLIMITED).then_some(self.0)
    }
}

impl Display for TimeLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.limit() {
            Some(time) => humantime::format_duration(time).fmt(f),
            None => f.write_str("unlimited"),
        }
    }
}

impl Policy {
    /// The limit of each test in a JVM that starts with this policy. Ares's settings are about commands alone.
    pub fn time_limit(&self) -> TimeLimit {
        let default = if self.format == Format::AresSettings { TimeLimit::UNLIMITED } else { TimeLimit::DEFAULT };
        self.own_time_limit().unwrap_or(default)
    }

    /// The limit that follows from what it says. One on processor time is meant to hold on a busy machine, so the other waits.
    pub fn own_time_limit(&self) -> Option<TimeLimit> {
        let beside_cpu = |cpu: Duration| TimeLimit(cpu.saturating_mul(10)).max(TimeLimit::DEFAULT);
        self.timeout.or_else(|| self.cpu?.limit().map(beside_cpu))
    }
}
