//! Who may start threads, and how many.

use std::fmt::{self, Display};

use crate::rules::supervision::ClassPattern;
use crate::{Ground, Verdict};

/// Ares's name for the class of a lambda or method reference.
pub const LAMBDA: &str = "Lambda-Expression";

/// So many of the JDK's threads may serve supervised code at once, or `max` if that is more.
pub const SERVICE_THREADS: u32 = 512;

/// The `threads` section.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Threads {
    /// How many.
    pub limit: Limit,
    /// If there are any, only these classes may start threads.
    pub allow: Vec<ClassPattern>,
    /// These classes may not.
    pub deny: Vec<ClassPattern>,
}

/// How threads are counted.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Limit {
    /// They are not.
    None,
    /// At most this many are alive at once.
    Alive(u32),
    /// Each start uses up one unit, as in Ares 2.
    Quotas(Vec<Quota>),
}

impl Default for Limit {
    fn default() -> Self {
        Self::Alive(0)
    }
}

/// A number of starts for tasks of one class.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Quota {
    /// A class, [`LAMBDA`] or `*`. Ares's `<implicit-thread-op:…>` matches no task, and counts for pools.
    pub class: String,
    /// How many.
    pub count: u32,
}

/// A thread that is about to start.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ThreadStart {
    /// The supervised class that starts it.
    pub starter: String,
    /// The class of its task, then all of that class's supertypes. Just [`LAMBDA`] for a lambda.
    pub task: Vec<String>,
    /// Whether it is a pool's worker.
    pub is_worker: bool,
    /// Whether it serves an object of the JDK, such as an `HttpClient`. Those need no rule, and have a tally of their own.
    pub is_service: bool,
    /// What has been started before.
    pub tally: Tally,
}

/// The threads that supervised code has started so far.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Tally {
    /// How many are alive.
    pub alive: u32,
    /// How many there have been.
    pub started: u64,
    /// How many each quota has paid for, by its place in the policy.
    pub spent: Vec<u32>,
}

impl Threads {
    /// Whether the thread may start.
    pub fn decide(&self, start: &ThreadStart) -> Verdict<'_> {
        if start.is_service {
            return match self.limit {
                Limit::None => Verdict::Allow(Ground::Rule(&self.limit)),
                Limit::Alive(max) if start.tally.alive < max => Verdict::Allow(Ground::Rule(&self.limit)),
                _ if start.tally.alive < SERVICE_THREADS => {
                    Verdict::Allow(Ground::Always("the JDK's own threads need no rule"))
                }
                _ => Verdict::refused(Ground::Always("too many of the JDK's own threads serve supervised code")),
            };
        }
        if let Some(pattern) = self.deny.iter().find(|pattern| pattern.matches(&start.starter)) {
            return Verdict::refused(Ground::Rule(pattern));
        }
        let tally = &start.tally;
        let (has_rules, has_room) = match &self.limit {
            Limit::None => (true, true),
            Limit::Alive(max) => (*max > 0, tally.alive < *max),
            Limit::Quotas(quotas) => {
                let is_left =
                    |(index, quota): (usize, &Quota)| tally.spent.get(index).copied().unwrap_or(0) < quota.count;
                let total: u64 = quotas.iter().map(|quota| u64::from(quota.count)).sum();
                (
                    !quotas.is_empty(),
                    tally.started < total && (start.is_worker || self.quota_for(start).is_some_and(is_left)),
                )
            }
        };
        let is_listed = self.allow.is_empty() || self.allow.iter().any(|pattern| pattern.matches(&start.starter));
        if has_room && is_listed { Verdict::Allow(Ground::Rule(&self.limit)) } else { Verdict::unmatched(has_rules) }
    }

    /// The quota that pays for `start`: the first that names its task or a supertype, or else the last `*`.
    fn quota_for(&self, start: &ThreadStart) -> Option<(usize, &Quota)> {
        let Limit::Quotas(quotas) = &self.limit else { return None };
        let quotas = quotas.iter().enumerate().filter(|_| !start.is_worker);
        quotas
            .clone()
            .find(|(_, quota)| start.task.contains(&quota.class))
            .or_else(|| quotas.clone().rfind(|(_, quota)| quota.class == "*"))
    }

    /// The tally once `start` has gone ahead.
    pub fn charge(&self, start: &ThreadStart) -> Tally {
        let mut tally = start.tally.clone();
        tally.alive = tally.alive.saturating_add(1);
        tally.started += 1;
        if let Some((index, _)) = self.quota_for(start) {
            tally.spent.resize(tally.spent.len().max(index + 1), 0);
            if let Some(spent) = tally.spent.get_mut(index) {
                *spent = spent.saturating_add(1);
            }
        }
        tally
    }
}

/// Which of the supervised classes on a stack, innermost first, starts a thread, if that is one of the `listed`.
///
/// A plugin's libraries are supervised too. They are told from its own classes by the first two parts of their packages.
pub fn starter_among(classes: &[&str], listed: &[ClassPattern]) -> Option<usize> {
    let index = classes.iter().position(|class| listed.iter().any(|pattern| pattern.matches(class)))?;
    let maker =
        |class: &str| class.rsplit_once('.').unwrap_or_default().0.split('.').take(2).collect::<Vec<_>>().join(".");
    let own = maker(classes.get(index)?);
    classes.iter().take(index).all(|class| maker(class) != own).then_some(index)
}

impl Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => f.write_str("any number of threads"),
            Self::Alive(max) => write!(f, "max: {max}"),
            Self::Quotas(quotas) => {
                let quotas: Vec<String> =
                    quotas.iter().map(|quota| format!("{} of {}", quota.count, quota.class)).collect();
                f.write_str(&quotas.join(", "))
            }
        }
    }
}
