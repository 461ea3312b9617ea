//! The one way from a request to a `SecurityException`.

use std::sync::Arc;

use arc_swap::Guard;
use ares_policy::audit::{Denial, Details};
use ares_policy::message::{Attempt, Language, Sentence, UNKNOWN, shorten};
use ares_policy::{Policy, Reason, Request};

use crate::attribution::{self, Culprit, Origin};
use crate::bridge;
use crate::hooks::{Call, Outcome, Stop};
use crate::jvmti::{Argument, Env, Error, Field, Result};
use crate::options::Mode;
use crate::state::agent;

static THREAD_NAME: Field = Field::new("java/lang/Thread", "name");

/// The policy that holds for the current thread.
pub fn policy(env: Env<'_>) -> Guard<Arc<Policy>> {
    bridge::policy_of_condemned(env).map_or_else(|| agent().policy(), Guard::from_inner)
}

/// Denies `request` if the policy does not permit it and the call is supervised. The stack is walked only then.
pub fn check(call: &Call<'_>, request: &Request) -> Outcome {
    let Some(reason) = policy(call.env).decide(request).reason() else { return Ok(()) };
    offender(call, request).map_or(Ok(()), |offender| deny(call, request, reason, offender))
}

/// As [`check`], for a request that the policy is unlikely to permit, and would take system calls to decide.
pub fn check_stack_first(call: &Call<'_>, request: &Request) -> Outcome {
    offender(call, request).map_or(Ok(()), |offender| check_by(call, request, offender))
}

/// As [`check`], for a request that is judged by an `offender` that the guard has found.
pub fn check_by(call: &Call<'_>, request: &Request, offender: Origin) -> Outcome {
    let Some(reason) = policy(call.env).decide(request).reason() else { return Ok(()) };
    deny(call, request, reason, offender)
}

/// A call whose author cannot be found out counts as supervised.
fn offender(call: &Call<'_>, request: &Request) -> Option<Origin> {
    attribution::offender(&call.stack, request).unwrap_or_else(|_| Some(Origin::unknown()))
}

/// Records a denial and, unless it is only to be recorded, throws.
pub fn deny(call: &Call<'_>, request: &Request, reason: Reason, offender: Origin) -> Outcome {
    let agent = agent();
    let attempt = Attempt::of(request, reason, &agent.site.project_root);
    let culprit = Culprit::describe(&call.stack, offender);
    let is_enforced = agent.options.mode == Mode::Enforce;
    if let Some(audit) = &agent.audit {
        audit.record(record(request, &attempt, &culprit, reason, is_enforced), thread_name(call.env));
    }
    if !is_enforced {
        return Ok(());
    }
    let sentence = Sentence {
        offender: &culprit.origin.qualified_method(),
        attempt: &attempt,
        via: &culprit.via,
        called_by: culprit.called_by.as_deref(),
        reason,
    };
    let sentence = sentence.in_language(language(call.env));
    bridge::note_denial(call, request, &attempt, &culprit.origin, &sentence);
    call.env.throw_security_exception(&sentence);
    Err(Stop::Thrown)
}

fn record(request: &Request, attempt: &Attempt, culprit: &Culprit, reason: Reason, enforced: bool) -> Denial {
    Denial {
        kind: attempt.kind,
        action: attempt.action.to_owned(),
        target: attempt.target.clone(),
        offender: culprit.origin.qualified_method(),
        file: culprit.origin.file.clone(),
        line: culprit.origin.line,
        via: culprit.via.clone(),
        test: culprit.called_by.clone(),
        reason,
        enforced,
        details: Details::of(request),
    }
}

fn thread_name(env: Env<'_>) -> String {
    let name = env.current_thread().and_then(|thread| THREAD_NAME.require(&thread)?.text());
    shorten(name.as_deref().unwrap_or(UNKNOWN)).into_owned()
}

/// The option's language or, as in Ares, that of the display locale at this moment.
pub fn language(env: Env<'_>) -> Language {
    let by_locale =
        || if display_language(env).is_ok_and(|code| code == "de") { Language::German } else { Language::English };
    agent().options.language.unwrap_or_else(by_locale)
}

fn display_language(env: Env<'_>) -> Result<String> {
    let display =
        env.find_class("java/util/Locale$Category")?.static_field("DISPLAY", "Ljava/util/Locale$Category;")?;
    let display = display.ok_or(Error::Unexpected)?;
    let locale = env.call_static(
        "java/util/Locale",
        "getDefault",
        "(Ljava/util/Locale$Category;)Ljava/util/Locale;",
        &[Argument::Object(&display)],
    )?;
    locale.ok_or(Error::Unexpected)?.call("getLanguage", "()Ljava/lang/String;", &[])?.ok_or(Error::Unexpected)?.text()
}
