//! The only code that reads rules, records a denial or throws one.

mod confinement;
mod denial;
mod drafts;
mod flight_recorder;
mod hiding;
mod libraries;
mod listeners;
mod publish;
mod temporary;
mod threads;
mod topics;

use std::path::Path;
use std::sync::Arc;
use std::thread::sleep;
use std::time::{Duration, Instant};

use ares_jvm::{Env, Stack, vm};
use ares_policy::look_up::{self, LookUp};
use ares_policy::rules::files::{self, FileAccess, Operation};
use ares_policy::{Policy, Reason, Request};
use dashmap::DashMap;

pub use self::confinement::{Confinement, require_kernel};
pub use self::denial::Refusal;
pub use self::flight_recorder::FlightRecorder;
pub use self::hiding::Fact;
pub use self::listeners::Listeners;
pub use self::topics::is_guarded;
use crate::agent::Agent;
use crate::attribution::{Attribution, Bound, Offender};
use crate::hooks::Outcome;
use crate::runs::{NO_RUN, RunId, Runs};
use crate::sandboxes::{RunRules, Sandbox, SandboxId};

/// A thread that may be working for several runs waits this long for those to end that disagree about its call.
const WAIT_FOR_AGREEMENT: Duration = Duration::from_secs(1);

pub struct Enforcer {
    agent: &'static Agent,
    attribution: &'static Attribution,
    runs: &'static Runs,
    /// What holds for code that has exited, or that its test has abandoned.
    nothing_allowed: Arc<Policy>,
    look_up: LookUp,
    drafts: drafts::Drafts,
    denial_counts: DashMap<SandboxId, u64>,
    pub listeners: Listeners,
    pub flight_recorder: FlightRecorder,
}

impl Enforcer {
    pub fn new(agent: &'static Agent, attribution: &'static Attribution, runs: &'static Runs) -> Self {
        let supervision = agent.sandboxes.with(SandboxId::DEFAULT, |it| it.supervision().clone()).unwrap_or_default();
        // A JVM with a hosts file of its own does not ask the system's resolver.
        let look_up = if vm::property(c"jdk.net.hosts.file").is_some() { look_up::never } else { look_up::by_system };
        let nothing_allowed = Arc::new(Policy::denying(agent.site.clone(), supervision));
        let (drafts, denial_counts, listeners, flight_recorder) = Default::default();
        Self { agent, attribution, runs, nothing_allowed, look_up, drafts, denial_counts, listeners, flight_recorder }
    }

    /// Denies `request` if a sandbox that is behind it does not permit it. If all that may be do, the stack is not walked.
    pub fn check(&self, stack: &Stack<'_>, request: &Request) -> Outcome {
        if self.needs_no_walk(stack, request) { Ok(()) } else { self.check_stack_first(stack, request) }
    }

    fn needs_no_walk(&self, stack: &Stack<'_>, request: &Request) -> bool {
        match self.attribution.callers(stack).bound() {
            Bound::Nobody => true,
            Bound::Only(sandbox) => self.permits(stack.env, sandbox, request),
            Bound::Anybody => self.is_permitted_to_all(stack.env, request),
        }
    }

    /// As [`Self::check`], for a request that is unlikely to be permitted, and would take system calls to decide.
    pub fn check_stack_first(&self, stack: &Stack<'_>, request: &Request) -> Outcome {
        self.check_unless(stack, request, None)
    }

    /// As [`Self::check`], for an `offender` that the guard has found.
    pub fn check_by(&self, stack: &Stack<'_>, request: &Request, offender: Offender) -> Outcome {
        let objection = self.objection(stack.env, offender.sandbox, request);
        let objection = objection.filter(|_| !self.is_lent_by_library(stack, request));
        objection.map_or(Ok(()), |reason| self.deny(stack, request, reason, &offender))
    }

    /// As [`Self::check_stack_first`], but a sandbox that permits `instead` has no say.
    pub fn check_unless(&self, stack: &Stack<'_>, request: &Request, instead: Option<&Request>) -> Outcome {
        let has_say =
            |it: &Offender| instead.is_none_or(|instead| self.objection(stack.env, it.sandbox, instead).is_some());
        self.offenders(stack, request)
            .into_iter()
            .filter(has_say)
            .try_for_each(|offender| self.check_by(stack, request, offender))
    }

    /// Whether [`Self::check`] would throw. Nothing is recorded.
    pub fn would_deny(&self, stack: &Stack<'_>, request: &Request) -> bool {
        let objects = |offender: &Offender| !self.permits(stack.env, offender.sandbox, request);
        self.agent.enforces()
            && !self.needs_no_walk(stack, request)
            && self.offenders(stack, request).iter().any(objects)
            && !self.is_lent_by_library(stack, request)
    }

    fn offenders(&self, stack: &Stack<'_>, request: &Request) -> Vec<Offender> {
        let mut offenders = self.attribution.callers(stack).offenders(request);
        if matches!(&offenders[..], [nearest, _, ..] if self.reads_own_code(nearest.sandbox, request)) {
            offenders.truncate(1);
        }
        offenders
    }

    /// A plugin needs its own resources whoever has called it.
    fn reads_own_code(&self, sandbox: SandboxId, request: &Request) -> bool {
        let Request::File(access @ FileAccess { operation: Operation::Read, .. }) = request else { return false };
        let Some((spelled, real)) = access.path.as_ref().zip(access.real_path()) else { return false };
        let is_scratch = |place: &Path| place.is_dir() && writer_of(self.agent, &real).is_some();
        let found = self.agent.sandboxes.locate(&self.agent.site, spelled, &real);
        found.is_some_and(|(owner, place)| owner == sandbox && !is_scratch(&place))
    }

    fn is_lent_by_library(&self, stack: &Stack<'_>, request: &Request) -> bool {
        self.is_in_library(stack, |rules| rules.decide(request, self.look_up).is_allowed())
    }

    pub fn is_permitted_to_all(&self, env: Env<'_>, request: &Request) -> bool {
        let permits = |policy: &Arc<Policy>| policy.decide(request, self.look_up).is_allowed();
        let table = self.agent.sandboxes.all();
        let policies = table.speaking_for_all(|| request.suits_common_rules());
        !self.runs.is_condemned(env) && policies.is_some_and(|mut policies| policies.all(permits))
    }

    pub fn permits(&self, env: Env<'_>, sandbox: SandboxId, request: &Request) -> bool {
        self.objectors(env, sandbox, request).is_empty()
    }

    /// Whether one of `policies`, which need not be in force, denies `request`.
    pub fn is_denied_by(&self, policies: &[Arc<Policy>], request: &Request) -> bool {
        policies.iter().any(|policy| !policy.decide(request, self.look_up).is_allowed())
    }

    /// Whether all within `bound` may make `access` if no part of its path is a link. None if the path does not tell.
    pub fn is_permitted_as_spelled(&self, env: Env<'_>, bound: Bound, access: &FileAccess) -> Option<bool> {
        let own = if let Bound::Only(sandbox) = bound { self.agent.sandboxes.own_place(sandbox) } else { None };
        let permits = |all: bool, policy: &Arc<Policy>| {
            Some(policy.decide_as_spelled(own.as_deref(), access)?.is_allowed() && all)
        };
        match bound {
            Bound::Only(sandbox) => self.policies(env, sandbox).iter().flat_map(|it| &it.1).try_fold(true, permits),
            _ => self.agent.sandboxes.all().speaking_for_all(|| true)?.try_fold(!self.runs.is_condemned(env), permits),
        }
    }

    /// Whether some supervised code could move away what is at this real path.
    pub fn is_movable(&self, real: &Path) -> bool {
        let may_move = |policy: &Arc<Policy>| files::is_replaceable(policy, real) || !policy.for_runs.files.is_empty();
        self.agent.sandboxes.all().iter().flat_map(Sandbox::policies).any(may_move)
    }

    /// The policies that hold for a sandbox's code on the current thread, by run. There is at least one.
    fn policies(&self, env: Env<'_>, sandbox: SandboxId) -> Vec<(RunId, RunRules)> {
        let of = |own: &Sandbox| {
            let of_runs =
                if own.policies().count() > 1 { self.runs.rules_for_thread(env, sandbox) } else { Vec::new() };
            match of_runs.is_empty() {
                true => vec![(NO_RUN, own.policies().map(|it| self.runs.with_values(env, sandbox, it)).collect())],
                false => of_runs.into_iter().map(|(run, rules)| (run, own.policies_for(rules))).collect(),
            }
        };
        let policies = self.agent.sandboxes.with(sandbox, of).filter(|_| !self.runs.is_condemned(env));
        policies.unwrap_or_else(|| vec![(NO_RUN, vec![self.nothing_allowed.clone()])])
    }

    /// Those of [`Self::policies`] that deny `request`.
    fn objectors(&self, env: Env<'_>, sandbox: SandboxId, request: &Request) -> Vec<Arc<Policy>> {
        let policies = self.policies(env, sandbox).into_iter().flat_map(|(_, policies)| policies);
        policies.filter(|policy| self.reason(env, sandbox, policy, request).is_some()).collect()
    }

    /// Why one of a sandbox's policies denies `request`. Its code may read itself, wherever it was loaded from.
    fn reason(&self, env: Env<'_>, sandbox: SandboxId, policy: &Policy, request: &Request) -> Option<Reason> {
        let reason = |own: Option<Arc<Path>>| policy.decide_for(own.as_deref(), request, self.look_up).reason();
        let denied = reason(self.agent.sandboxes.own_place(sandbox))?;
        let Request::File(access) = request else { return Some(denied) };
        self.attribution
            .further_place(env, sandbox, || access.real_path())
            .map_or(Some(denied), |own| reason(Some(own)))
    }

    /// Why the sandbox's code may not make `request` on the current thread.
    ///
    /// If the thread may be working for several runs and their rules disagree, it waits: a run that ends meanwhile was
    /// not waiting for this call. In the end, one objection is enough.
    fn objection(&self, env: Env<'_>, sandbox: SandboxId, request: &Request) -> Option<Reason> {
        let decide = |(run, policies): (RunId, RunRules)| {
            (run, policies.iter().find_map(|it| self.reason(env, sandbox, it, request)))
        };
        let mut verdicts: Vec<_> = self.policies(env, sandbox).into_iter().map(decide).collect();
        let mut waiting_since = None;
        loop {
            let objection = verdicts.iter().find_map(|(_, reason)| *reason)?;
            let is_unanimous = verdicts.iter().all(|(_, reason)| reason.is_some());
            if is_unanimous || waiting_since.get_or_insert_with(Instant::now).elapsed() > WAIT_FOR_AGREEMENT {
                return Some(objection);
            }
            sleep(Duration::from_millis(2));
            let going_on = self.runs.rules_for_thread(env, sandbox);
            verdicts.retain(|(run, _)| going_on.iter().any(|(other, _)| other == run));
            if verdicts.is_empty() || self.runs.is_condemned(env) {
                return Some(objection);
            }
        }
    }
}

/// The sandbox whose code may write at a real path.
pub fn writer_of(agent: &Agent, real: &Path) -> Option<SandboxId> {
    let write = Request::File(FileAccess::new(Operation::Write, real));
    let grants = |policy: &Arc<Policy>| {
        (policy.files.is_guarded() && policy.decide(&write, look_up::never).is_allowed())
            || files::is_temporary(policy, real)
    };
    agent.sandboxes.find(|sandbox| sandbox.policies().any(grants))
}
