//! Which rules hold for a child process, and whether the kernel can hold it to them.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use ares_jvm::Stack;
use ares_jvm::os::confine::{Support, Tracer};
use ares_policy::audit::{self, Details};
use ares_policy::confinement::{Confine, Plan, TooManyFiles};
use ares_policy::message::{Attempt, shorten};
use ares_policy::rules::commands::Command;
use ares_policy::{Policy, Reason, Request};

use super::Enforcer;
use super::denial::record;
use crate::agent::Agent;
use crate::attribution::Offender;
use crate::log;
use crate::sandboxes::{Sandbox, SandboxId};

/// So many different denials of one command are shown on stderr. The audit log has them all.
const MOST_SHOWN: usize = 20;

/// What a child is held to.
pub struct Confinement {
    /// There is at least one.
    pub plans: Vec<Plan>,
    /// Those that are behind the command.
    pub sandboxes: Vec<SandboxId>,
    pub tracer: Option<Tracer>,
}

/// Refuses a policy that confines commands if the kernel cannot, and says once what is weaker if it may go on.
pub fn require_kernel(agent: &Agent, confine: Confine) -> Result<(), String> {
    if confine == Confine::Off || !agent.enforces() {
        return Ok(());
    }
    let lacks = agent.kernel.get_or_init(Support::find).lacks();
    if confine == Confine::On && !lacks.is_empty() {
        let lacks: Vec<_> = lacks.into_iter().map(|lack| lack.what).collect();
        return Err(format!(
            "the policy allows a command, and confining that needs what this kernel or container lacks: {}. To go on with \
             what there is, write `confine: best-effort` under `commands`. For Ares 2's format, give the agent option \
             `confine=best-effort`, which is the property ares.confine in a build",
            lacks.join(", and ")
        ));
    }
    if !lacks.is_empty() && !agent.has_named_lacks.swap(true, Ordering::Relaxed) {
        for lack in lacks {
            log::warn(format_args!("`confine: best-effort` lacks {}. So a child can {}", lack.what, lack.consequence));
        }
    }
    Ok(())
}

impl Enforcer {
    /// Whether any rules that are in force confine commands.
    pub fn confines_any(&self) -> bool {
        let table = self.agent.sandboxes.all();
        let own = table.iter().flat_map(Sandbox::policies).map(|policy| &**policy);
        let mut policies = own.chain(table.libraries.iter().map(|library| &library.rules));
        self.agent.enforces() && policies.any(|policy| policy.confine() != Confine::Off)
    }

    /// None if the command, which has been permitted, is trusted code's, or if none of its sandboxes confines it.
    pub fn confinement(
        &'static self,
        stack: &Stack<'_>,
        command: &Command,
    ) -> Result<Option<Confinement>, TooManyFiles> {
        let request = Request::Command(command.clone());
        let offenders = self.attribution.callers(stack).offenders(&request);
        let Some(first) = offenders.first() else { return Ok(None) };
        let permits = |policy: &Policy| policy.decide(&request, self.look_up).is_allowed();
        let mut policies = Vec::new();
        if let Some(library) = self.library_rules(stack, permits) {
            policies.push((None, Arc::new(library)));
        } else {
            for Offender { sandbox, .. } in &offenders {
                let own = self.policies(stack.env, *sandbox).into_iter().flat_map(|(_, policies)| policies);
                policies.extend(own.map(|policy| (self.agent.sandboxes.own_place(*sandbox), policy)));
            }
        }
        // The rules may have changed since they permitted the command, as when its run has just been ended.
        policies.retain(|(_, policy)| policy.confine() != Confine::Off || !permits(policy));
        let mut plans = Vec::new();
        for (own, policy) in policies {
            let plan = policy.plan(own.as_deref(), Some(command))?;
            if !plans.contains(&plan) {
                plans.push(plan);
            }
        }
        Ok((!plans.is_empty()).then(|| Confinement {
            plans,
            sandboxes: offenders.iter().map(|offender| offender.sandbox).collect(),
            tracer: self.agent.options.traces_commands.then(|| self.tracer(stack, command, first.clone())),
        }))
    }

    /// Records what the kernel keeps a child from. That fails no test, since programs try much that they can do without.
    fn tracer(&'static self, stack: &Stack<'_>, command: &Command, offender: Offender) -> Tracer {
        let (route, thread) = (self.attribution.callers(stack).route(), super::publish::thread_name(stack.env));
        let program = shorten(command.words.first().map_or("", String::as_str)).into_owned();
        let mut shown = HashSet::new();
        Box::new(move |request| {
            let attempt = Attempt::of(&request, Reason::NotPermitted, &self.agent.site.project_root);
            if shown.len() < MOST_SHOWN && shown.insert((attempt.action, attempt.target.clone())) {
                let deed = ares_policy::confinement::deed(attempt.kind, attempt.action, &attempt.target);
                log::warn(format_args!("the policy kept the confined command `{program}` from this: {deed}"));
            }
            let (sandbox, child) = (self.sandbox_name(offender.sandbox), Some(program.clone()));
            let denial = audit::Denial {
                details: Details { sandbox, child, ..Details::of(&request) },
                ..record(&attempt, Reason::NotPermitted, &offender.call_site, &route)
            };
            self.publish_without_java(denial, thread.clone());
        })
    }
}
