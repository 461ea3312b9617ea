//! What a policy could do better. Unlike a warning, it does not fail `--strict`.

use ares_policy::{Format, Policy};

use super::sandboxes::is_unused_default;
use crate::words::list;

pub fn of(policy: &Policy) -> Vec<String> {
    if policy.format != Format::Native {
        return Vec::new();
    }
    [privileged(policy), open_environment(policy)].into_iter().flatten().collect()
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
