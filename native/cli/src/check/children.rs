//! What the kernel holds a sandbox's commands to.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use ares_policy::Policy;
use ares_policy::confinement::{Access, Confine, Difference, Plan};
use ares_policy::paths::covers;
use ares_policy::rules::commands::{Command, CommandRule, Launch, find_program};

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

/// Whether a command that is spelled as `rule` is can read this real path.
pub fn can_read(policy: &Policy, rule: &CommandRule, real: &Path) -> bool {
    let words = rule.0.iter().map(|word| word.text().to_owned()).collect();
    let command = Command { words, launch: Some(Launch::default()) };
    policy.confine() == Confine::Off
        || policy.plan(None, Some(&command)).ok().is_none_or(|plan| plan.permits(Access::Read, real))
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
    let plan = policy.plan(None, None).unwrap_or_default();
    let line = |it: &Difference| format!("tighter: {}", it.explain(|real| words::path(real, &policy.site)));
    let lines = [confinement.to_owned()].into_iter().chain(plan.differences.iter().map(line));
    lines.chain(foreign_programs(policy, &plan)).collect()
}

/// A child gets the program that its rule names, but not the installation around it.
fn foreign_programs(policy: &Policy, plan: &Plan) -> BTreeSet<String> {
    let root = &policy.site.project_root;
    let programs = command_rules(policy).into_iter().filter_map(|rule| find_program(rule.0.first()?.text(), root));
    let line = |real: PathBuf| {
        format!("tighter: {} is not among the system's programs, so what it loads needs `files.read`", real.display())
    };
    programs.filter(|real| !covers(root, real) && !plan.permits(Access::Read, real)).map(line).collect()
}
