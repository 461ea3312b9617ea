//! What a policy could do better. Unlike a warning, it does not fail `--strict`.

use std::collections::BTreeSet;

use ares_jvm::os::confine::{Lack, Support};
use ares_policy::confinement::Confine;
use ares_policy::{Format, Policy};

use super::sandboxes::is_unused_default;
use super::{children, describe, programs};
use crate::words::{self, list};

pub fn of(policy: &Policy) -> Vec<String> {
    if policy.format != Format::Native {
        return Vec::new();
    }
    let notes = [privileged(policy), free_children(policy), confined_shells(policy), open_environment(policy)];
    let confine = policy.strictest_confine();
    let lacks = if confine == Confine::Off { Vec::new() } else { Support::find().lacks() };
    notes.into_iter().flatten().chain(lacks.iter().map(|lack| weak_kernel(confine, lack))).collect()
}

fn privileged(policy: &Policy) -> Option<String> {
    let classes = &policy.supervision.privileged;
    (!classes.is_empty()).then(|| {
        format!(
            "`privileged` lifts every rule for {}, so supervised code gets any file, host or command that it can ask \
             for there; an entry of `libraries` grants only what it lists",
            list(classes)
        )
    })
}

fn free_children(policy: &Policy) -> Option<String> {
    let starters = concerned(policy, |sandbox| children::are_possible(sandbox) && sandbox.confine() == Confine::Off)?;
    Some(format!(
        "a command that {starters} runs has all of the JVM's files, network and variables; \
         without `confine: false`, the kernel holds it to the policy"
    ))
}

fn confined_shells(policy: &Policy) -> Option<String> {
    let rules = policy.sandboxes().filter(|sandbox| children::are_held(sandbox)).flat_map(describe::command_rules);
    let shells: BTreeSet<_> =
        rules.filter(|it| programs::loophole(it).is_some()).map(|it| words::command(&it)).collect();
    (!shells.is_empty())
        .then(|| format!("{} can run any program, but only within the rules for files and the network", list(&shells)))
}

/// It is no warning, since the policy may be meant for another machine.
fn weak_kernel(confine: Confine, Lack { what, consequence }: &Lack) -> String {
    match confine {
        Confine::On => format!("this machine lacks {what}, so no JVM starts here; `confine: best-effort` would go on"),
        _ => format!("this machine lacks {what}, so here a child can {consequence}"),
    }
}

fn open_environment(policy: &Policy) -> Option<String> {
    let seers = concerned(policy, |sandbox| !sandbox.environment.is_guarded())?;
    Some(format!("{seers} sees every environment variable, secrets too; list those it needs under `environment.read`"))
}

/// Names the code of the sandboxes for which `test` holds, if there are any.
fn concerned(policy: &Policy, test: impl Fn(&Policy) -> bool) -> Option<String> {
    let names: Vec<_> = policy.sandboxes().filter(|it| !is_unused_default(it) && test(it)).map(|it| &it.name).collect();
    let subject =
        if policy.named.is_empty() { "supervised code".to_owned() } else { format!("the code of {}", list(&names)) };
    (!names.is_empty()).then_some(subject)
}
