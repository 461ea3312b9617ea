//! The answer to a request.

use std::fmt::{self, Debug, Display};

use serde::{Deserialize, Serialize};

/// Whether supervised code may do something, and what decided that.
#[must_use]
#[derive(Debug, Clone, Copy)]
pub enum Verdict<'p> {
    /// It may.
    Allow(Ground<'p>),
    /// It may not. The ground is there when more than the lack of a rule decided.
    Deny(Reason, Option<Ground<'p>>),
}

impl<'p> Verdict<'p> {
    /// Whether the request may go ahead.
    pub fn is_allowed(&self) -> bool {
        matches!(self, Self::Allow(_))
    }

    /// The reason of a denial.
    pub fn reason(&self) -> Option<Reason> {
        match self {
            Self::Allow(_) => None,
            Self::Deny(reason, _) => Some(*reason),
        }
    }

    /// The denial of something that no rule matched.
    pub(crate) fn unmatched(has_rules: bool) -> Self {
        Self::Deny(if has_rules { Reason::NotPermitted } else { Reason::NoRule }, None)
    }

    /// The denial of something that a rule may well match, but `ground` rules out.
    pub(crate) fn refused(ground: Ground<'p>) -> Self {
        Self::Deny(Reason::NotPermitted, Some(ground))
    }
}

/// What a verdict rests on.
#[derive(Clone, Copy)]
pub enum Ground<'p> {
    /// The section is set to `allow`.
    Unguarded,
    /// A rule of the policy.
    Rule(&'p dyn Display),
    /// Something that holds under every policy, in plain words.
    Always(&'static str),
}

impl Display for Ground<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unguarded => f.write_str("this section is not guarded"),
            Self::Rule(rule) => write!(f, "rule {rule}"),
            Self::Always(words) => f.write_str(words),
        }
    }
}

impl Debug for Ground<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

/// Ares's three reasons for a denial.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    /// The policy has no rule for this kind of access.
    NoRule,
    /// It has rules, and none permits this access.
    NotPermitted,
    /// A rule permits the command, but its program is not among the allowed executables.
    ExecutableNotAllowed,
}
