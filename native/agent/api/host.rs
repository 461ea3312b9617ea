//! The native methods of `io.github.aresagent.host.Agent`, which says what each does.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use ares_jvm::{Answer, Env, Error, NativeCall, Stack, Throwable, jdk};
use ares_policy::message::{printable, shorten};
use ares_policy::{DEFAULT_SANDBOX, Policy, Size};

use super::Api;
use super::binding::{Body, Mistake, Natives, Reply};
use crate::attribution::{Author, KnownMethod};
use crate::runs::{Limit, Limits, Outcome, Terms, Values};
use crate::sandboxes::SandboxId;

/// A listener's thread comes back this often, to see whether it has been closed.
const LISTENER_PATIENCE: Duration = Duration::from_millis(250);

pub const NATIVES: Natives = Natives {
    name: "the host's API",
    jar: "ares-host",
    bodies: BODIES,
    // The second has a rule of its own, and the third needs a token.
    for_anybody: &["checkVersion", "checkService", "leave"],
};

#[rustfmt::skip]
const BODIES: &[(&str, Body)] = &[
    ("checkVersion(Ljava/lang/String;)V", |_, call| NATIVES.check_version(call)),
    ("checkHost()V", |_, _| Ok(Answer::Nothing)),
    ("checkService()V", check_service),
    ("find(Ljava/lang/String;)I", find),
    ("sandboxOf(Ljava/lang/Class;)I", sandbox_of),
    ("name(I)Ljava/lang/String;", |api, call| Ok(api.context.agent.sandboxes.name(sandbox(call)?).map_or(Answer::Nothing, Answer::Text))),
    ("supervise(ILjava/lang/ClassLoader;)V", supervise),
    ("enter(I[Ljava/lang/String;JJJLjava/lang/Throwable;)J", enter),
    ("leave(JLjava/lang/Object;Ljava/lang/Throwable;)J", leave),
    ("stop(ILjava/lang/Throwable;)V", |api, call| Ok(api.context.runs.stop(call.env(), sandbox(call)?, &Throwable::of(call.object(1)?)?, Outcome::Stopped).map(|()| Answer::Nothing)?)),
    ("listen()J", |api, _| Ok(Answer::Number(api.context.enforcer.listeners.join().cast_signed()))),
    ("nextDenial(J)[Ljava/lang/String;", next_denial),
    ("reload()V", |api, call| api.reload(call.env()).map(|()| Answer::Nothing).map_err(Mistake::Callers)),
];

fn sandbox(call: &NativeCall<'_>) -> ares_jvm::Result<SandboxId> {
    call.int(0).map(|id| SandboxId(id.cast_unsigned()))
}

/// Below `Host.privileged` must be trusted code that calls it by itself, or else no supervised code at all.
fn check_service(api: &Api, call: &NativeCall<'_>) -> Reply {
    /// This native, and `Host.privileged`.
    const OWN_FRAMES: u8 = 2;
    let stack = Stack::without_top(call.env(), OWN_FRAMES);
    let callers = api.context.attribution.callers(&stack);
    let is_service = callers.at(0)?.is_some_and(|caller| {
        matches!(caller.author, Author::Trusted | Author::Privileged)
            && !caller.is(KnownMethod::Proxy)
            && !caller.is(KnownMethod::Invocation)
    });
    if is_service || callers.suspect()?.is_none() { Ok(Answer::Nothing) } else { Err(Mistake::Refused) }
}

impl Api {
    pub(super) fn sandbox_named(&self, name: &str) -> Result<SandboxId, String> {
        let sandboxes = &self.context.agent.sandboxes;
        sandboxes.named(name).ok_or_else(|| {
            let declared: Vec<_> = sandboxes.all().in_order().map(|(id, _)| id).collect();
            let separate = sandboxes.with_code().into_iter().filter(|id| !declared.contains(id));
            let names: Vec<_> = declared.iter().copied().chain(separate).filter_map(|id| sandboxes.name(id)).collect();
            printable(&format!("the policy has no sandbox `{name}`. It has {}", shorten(&names.join(", "))))
        })
    }
}

fn find(api: &Api, call: &NativeCall<'_>) -> Reply {
    Ok(Answer::Number(api.sandbox_named(&call.object(0)?.text()?).map_err(Mistake::Callers)?.0.into()))
}

fn sandbox_of(api: &Api, call: &NativeCall<'_>) -> Reply {
    let author = api.context.attribution.author(&call.object(0)?.into_class()?)?;
    Ok(Answer::Number(author.sandbox().map_or(-1, |sandbox| sandbox.0.into())))
}

/// Comes before any code of a sandbox runs that the policy does not know of.
fn put_to_use(api: &Api, env: Env<'_>, sandbox: SandboxId) -> ares_jvm::Result<()> {
    let agent = api.context.agent;
    agent.sandboxes.put_to_use(&agent.watch, sandbox);
    if agent.has_supervised_class() { Ok(()) } else { api.context.attribution.wake(&jdk::system_loader(env)?) }
}

fn supervise(api: &Api, call: &NativeCall<'_>) -> Reply {
    let (attribution, sandbox, loader) = (api.context.attribution, sandbox(call)?, call.object(1)?);
    let mistake = |what: String| Err(Mistake::Callers(format!("this class loader {what}")));
    match attribution.loader_author(&loader)? {
        Author::Supervised(own) if own == sandbox => return Ok(Answer::Nothing),
        Author::Supervised(other) => {
            let name = api.context.agent.sandboxes.name(other).unwrap_or_else(|| DEFAULT_SANDBOX.to_owned());
            return mistake(format!("belongs to the sandbox {name} already"));
        }
        author if author == Author::Jdk || loader.is_same(&jdk::system_loader(call.env())?) => {
            return mistake("is the JVM's own. Give the untrusted code a loader of its own".to_owned());
        }
        _ => put_to_use(api, call.env(), sandbox)?,
    }
    attribution.supervise_loader(&loader, sandbox)?;
    Ok(Answer::Nothing)
}

fn enter(api: &Api, call: &NativeCall<'_>) -> Reply {
    let sandbox = sandbox(call)?;
    let values = call.optional(1)?.map(|texts| values(api, sandbox, texts.texts()?)).transpose()?;
    put_to_use(api, call.env(), sandbox)?;
    let amount = |index| call.long(index).map(|amount| Some(amount.unsigned_abs()).filter(|it| *it > 0));
    let (time, cpu) = (amount(2)?.map(Duration::from_nanos), amount(3)?.map(Duration::from_nanos));
    let terms = Terms {
        values,
        limits: Limits { time, cpu, memory: amount(4)?.map(Size) },
        reason: Throwable::of(call.object(5)?)?,
    };
    Ok(Answer::Number(api.context.runs.enter(sandbox, terms)?))
}

/// `texts` are names and values in turn.
fn values(api: &Api, sandbox: SandboxId, texts: Vec<String>) -> Result<Values, Mistake> {
    let policy: Arc<Policy> =
        api.context.agent.sandboxes.with(sandbox, |it| it.starting_policy.clone()).ok_or(Error::Unexpected)?;
    let given: Vec<_> = texts.as_chunks().0.iter().cloned().map(|[name, value]| (name, value)).collect();
    let applied = policy.with_values(&given).map_err(|cause| Mistake::Callers(printable(&cause)))?;
    Ok(Values { given, applied: Mutex::new((policy, Arc::new(applied))) })
}

fn leave(api: &Api, call: &NativeCall<'_>) -> Reply {
    const KIND_BITS: u32 = 3;
    let (kind, amount) =
        match api.context.runs.leave(call.long(0)?, &call.object(1)?, &Throwable::of(call.object(2)?)?)? {
            Outcome::Finished => (0, 0),
            Outcome::Stopped => (1, 0),
            Outcome::Over(Limit::Time(time)) => (2, time.as_nanos() as i64),
            Outcome::Over(Limit::Cpu(time)) => (3, time.as_nanos() as i64),
            Outcome::Over(Limit::Memory(size)) => (4, size.0.cast_signed()),
        };
    Ok(Answer::Number(amount << KIND_BITS | kind))
}

fn next_denial(api: &Api, call: &NativeCall<'_>) -> Reply {
    let next = api.context.enforcer.listeners.next(call.long(0)?.cast_unsigned(), LISTENER_PATIENCE);
    Ok(next.map_or(Answer::Nothing, |(number, denial)| {
        let kind = serde_json::to_value(denial.kind).ok().and_then(|kind| kind.as_str().map(str::to_owned));
        let sandbox = denial.details.sandbox.unwrap_or_else(|| DEFAULT_SANDBOX.to_owned());
        let (kind, enforced) = (kind.unwrap_or_default(), denial.enforced.to_string());
        Answer::Texts(vec![number.to_string(), sandbox, kind, denial.action, denial.target, denial.offender, enforced])
    }))
}
