//! What the kernel holds a sandbox's commands to.

use ares_policy::Policy;
use ares_policy::confinement::{Confine, Difference};

use super::describe::command_rules;
use crate::words;

/// Whether the policy has a rule for any command.
pub fn are_possible(policy: &Policy) -> bool {
    !command_rules(policy).is_empty()
}

/// Whether a child gains nothing by what it runs, on every kernel that the JVM starts on.
pub fn are_held(policy: &Policy) -> bool {
    policy.confine() == Confine::On && policy.files.is_guarded() && policy.network.is_guarded()
}

/// None if they are not confined.
pub fn confinement(policy: &Policy) -> Option<&'static str> {
    match policy.confine() {
        Confine::Off => None,
        Confine::BestEffort => Some("confined to the rules for files and the network, as far as the kernel can"),
        Confine::On => Some("confined to the rules for files and the network"),
    }
}

/// The confinement, and each rule that holds otherwise for a child.
pub fn describe(policy: &Policy) -> Vec<String> {
    let Some(confinement) = confinement(policy).filter(|_| are_possible(policy)) else { return Vec::new() };
    let mut differences = policy.plan(None, None).map(|plan| plan.differences).unwrap_or_default();
    differences.sort_by_key(|difference| !difference.is_looser());
    let line = |difference: &Difference| {
        let direction = if difference.is_looser() { "looser" } else { "tighter" };
        format!("{direction}: {}", difference.explain(|real| words::path(real, &policy.site)))
    };
    [confinement.to_owned()].into_iter().chain(differences.iter().map(line)).collect()
}
