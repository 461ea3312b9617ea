//! Which environment variables supervised code sees.

use std::path::Path;

use glob::Pattern;

use crate::paths::covers;
use crate::{Ground, Policy, Verdict};

/// The `environment` section. What it leaves out looks unset.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct VisibleVariables {
    /// Names, in which `*` is any text.
    pub read: Vec<Pattern>,
}

impl VisibleVariables {
    pub(crate) fn decide(&self, name: &str) -> Verdict<'_> {
        let rule = self.read.iter().find(|rule| rule.matches(name));
        rule.map_or(Verdict::unmatched(!self.read.is_empty()), |rule| Verdict::Allow(Ground::Rule(rule)))
    }
}

/// The refusal of a file that lists all variables of some process, if `policy` hides any.
pub(crate) fn closed_listing(policy: &Policy, real: &Path) -> Option<Verdict<'static>> {
    (policy.environment.is_guarded() && covers(Path::new("/proc"), real) && real.ends_with("environ"))
        .then(|| Verdict::refused(Ground::Always("it lists the variables that `environment` hides")))
}
