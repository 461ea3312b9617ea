//! Writes a denial to the audit log, gives it to its run, and throws it.

use std::path::Path;

use ares_jvm::{Env, Stack, jdk};
use ares_policy::advice::{self, Reader};
use ares_policy::audit::{self, Details};
use ares_policy::message::{Attempt, Kind, Language, Sentence, UNKNOWN, printable, shorten};
use ares_policy::rules::network::NetworkAccess;
use ares_policy::{Policy, Reason, Request, UNKNOWN_SANDBOX};

use super::Enforcer;
use crate::attribution::{CallSite, Offender, Route};
use crate::hooks::{Outcome, Stop};
use crate::runs::Denial;
use crate::sandboxes::SandboxId;
use crate::watch::Condition;

const HEADING: &str = "Ares Security Error (Reason: Student-Code; Stage: Execution):";

/// What no policy and no mode allows.
pub enum Refusal<'a> {
    /// A supervised class has the name of a trusted one in this folder or jar.
    Shadowing { class: &'a str, holder: &'a Path },
    /// Supervised code uses this, with which it could decide a test's result or leave its sandbox.
    Api(&'static str),
    /// Ares 2 halts the JVM when a test outlives its `@StrictTimeout`.
    HaltByAres,
    /// A guard has failed.
    Unjudged,
}

impl Enforcer {
    /// Records a denial and, unless it is only to be recorded, throws it.
    pub fn deny(&self, stack: &Stack<'_>, request: &Request, reason: Reason, offender: &Offender) -> Outcome {
        // What a thread tries while it is being ended, as when its pool replaces it, is our doing.
        if self.runs.is_being_ended(stack.env) {
            return Err(self.refuse_to_ending_thread(stack.env));
        }
        let attempt = Attempt::of(request, reason, &self.agent.site.project_root);
        let (call_site, mut route) = (&offender.call_site, self.attribution.callers(stack).route());
        if let Request::Api(used) = request {
            route.via = used.signature();
        }
        let enforced = self.agent.enforces();
        let (sandbox, library) = (self.sandbox_name(offender.sandbox), self.library_to_blame(stack, request));
        self.publish(stack.env, Some(offender.sandbox), || audit::Denial {
            enforced,
            details: Details {
                sandbox: sandbox.clone(),
                library: library.clone(),
                temporary: self.is_about_temporary(offender.sandbox, request),
                ..Details::of(request)
            },
            ..record(&attempt, reason, call_site, &route)
        });
        if !enforced {
            return Ok(());
        }
        let objectors = self.objectors(stack.env, offender.sandbox, request);
        let advice = objectors.first().and_then(|policy| self.advice(stack.env, policy, request));
        let language = self.language(stack.env);
        let library = library.filter(|_| self.reader() == Reader::Operator);
        let further = [
            advice,
            sandbox
                .as_ref()
                .zip(objectors.first())
                .and_then(|(_, it)| self.remedy(stack, request, it, offender.sandbox)),
            library.map(|package| advice::for_library(&printable(&package), language)),
        ];
        let advised = |text: String| further.iter().flatten().fold(text, |text, more| format!("{text} {more}"));
        let offender_is_default = offender.sandbox == SandboxId::DEFAULT;
        let (offender, called_by) = (&call_site.qualified_method(), route.called_by.as_deref());
        let sentence = Sentence { offender, attempt: &attempt, via: &route.via, called_by, reason };
        let sentence = sandbox
            .map_or_else(|| sentence.in_language(language), |name| sentence.for_operator(&printable(&name), language));
        let is_harmless = !objectors.is_empty() && objectors.iter().all(|it| it.is_harmless(request, self.look_up));
        if is_harmless {
            ordinary_failure(request, &route).iter().for_each(|class| stack.env.throw(class, &sentence));
            stack.env.throw_security_exception(&sentence);
            return Err(Stop::Thrown);
        }
        let denial = Denial {
            action: attempt.action,
            target: attempt.target.clone(),
            message: advised(with_place(&sentence, call_site)),
            exit_status: if let Request::Exit(status) = request { *status } else { None },
        };
        self.runs.note_denial(stack.env, &denial, Some(&attempt));
        // Ares's specification gives the exception's text for a command word for word.
        let is_bare = matches!(request, Request::Command(_)) && offender_is_default;
        stack.env.throw_security_exception(&if is_bare { sentence } else { advised(sentence) });
        Err(Stop::Thrown)
    }

    pub fn refuse_to_ending_thread(&self, env: Env<'_>) -> Stop {
        env.throw_security_exception("ares is ending this thread");
        Stop::Thrown
    }

    /// Records a denial that is not thrown, and fails no run.
    pub(super) fn record_quietly(&self, stack: &Stack<'_>, request: &Request, reason: Reason, offender: &Offender) {
        self.publish(stack.env, Some(offender.sandbox), || {
            let attempt = Attempt::of(request, reason, &self.agent.site.project_root);
            audit::Denial {
                enforced: self.agent.enforces(),
                details: Details { sandbox: self.sandbox_name(offender.sandbox), ..Details::default() },
                ..record(&attempt, reason, &offender.call_site, &self.attribution.callers(stack).route())
            }
        });
    }

    /// What a student is told if the sandbox's code makes `request` on the current thread. None if it may.
    pub fn advice_against(&self, env: Env<'_>, sandbox: SandboxId, request: &Request) -> Option<String> {
        self.objectors(env, sandbox, request).first().map(|it| self.advice(env, it, request).unwrap_or_default())
    }

    fn advice(&self, env: Env<'_>, policy: &Policy, request: &Request) -> Option<String> {
        policy.advice(request, self.reader(), self.language(env)).as_deref().map(printable)
    }

    fn reader(&self) -> Reader {
        if self.agent.watch.holds(Condition::TestTool) { Reader::Student } else { Reader::Operator }
    }

    /// Records a refusal, and throws it.
    pub fn refuse(&self, stack: &Stack<'_>, refusal: &Refusal<'_>) -> Stop {
        let callers = self.attribution.callers(stack);
        let maker = callers.maker().ok().flatten();
        let sandbox = maker.as_ref().map(|maker| maker.sandbox);
        let details = Details { sandbox: sandbox.and_then(|it| self.sandbox_name(it)), ..Details::default() };
        let call_site = maker.map_or_else(CallSite::unknown, |maker| maker.call_site);
        let fail_run = |message| self.runs.note_denial(stack.env, &Denial { message, ..Denial::default() }, None);
        let (action, target, sentence) = match *refusal {
            Refusal::Shadowing { class, holder } => {
                let sentence = printable(&format!(
                    "{HEADING} the supervised class {class} shadows the trusted class of that name in {}, and was not \
                     loaded. Rename or remove it.",
                    holder.display()
                ));
                self.attribution.trusted_names.warn_once(class, &sentence);
                fail_run(sentence.clone());
                ("shadow", class, sentence)
            }
            Refusal::Api(api) => {
                let offender = call_site.qualified_method();
                let sentence = format!("{HEADING} {offender} tried to illegally use {api} but was blocked by Ares.");
                fail_run(with_place(&sentence, &call_site));
                ("use", api, sentence)
            }
            Refusal::HaltByAres => {
                ("halt", "the JVM", "Ares Time Limit: execution timed out after its @StrictTimeout.".to_owned())
            }
            Refusal::Unjudged => ("call", UNKNOWN, "ares could not judge this call".to_owned()),
        };
        let attempt = Attempt { kind: Kind::Refusal, action, target: shorten(target).into_owned() };
        self.publish(stack.env, sandbox, || audit::Denial {
            details,
            ..record(&attempt, Reason::NotPermitted, &call_site, &callers.route())
        });
        stack.env.throw_security_exception(&sentence);
        Stop::Thrown
    }

    /// Turns the denial that is pending into an `UnknownHostException`, for a caller that does without the answer.
    pub fn throw_as_unknown_host(&self, env: Env<'_>) {
        env.throw_instead("java/net/UnknownHostException", "the policy allows no look-up of this name");
    }

    /// None for the default sandbox, which goes without saying.
    pub(super) fn sandbox_name(&self, sandbox: SandboxId) -> Option<String> {
        (sandbox != SandboxId::DEFAULT)
            .then(|| self.agent.sandboxes.name(sandbox).unwrap_or_else(|| UNKNOWN.to_owned()))
    }

    /// The package of a trusted library that loads native code.
    fn library_to_blame(&self, stack: &Stack<'_>, request: &Request) -> Option<String> {
        matches!(request, Request::NativeCode(_)).then(|| self.attribution.callers(stack).library().ok()?)?
    }

    /// What an operator could write, for a denial in a named sandbox.
    fn remedy(&self, stack: &Stack<'_>, request: &Request, objector: &Policy, sandbox: SandboxId) -> Option<String> {
        let language = self.language(stack.env);
        let place = (objector.name == UNKNOWN_SANDBOX)
            .then(|| self.attribution.callers(stack).place_of(sandbox).ok()?)
            .flatten();
        let for_place = place.map(|place| advice::for_unknown_code(&place, &self.agent.site, language));
        for_place.or_else(|| objector.line_to_allow(request, language)).as_deref().map(printable)
    }

    /// The option's language or, as in Ares, that of the display locale at this moment.
    fn language(&self, env: Env<'_>) -> Language {
        let is_german = || jdk::display_language(env).is_ok_and(|code| code == "de");
        self.agent.options.language.unwrap_or_else(|| if is_german() { Language::German } else { Language::English })
    }
}

/// The exception that honest code expects when such a call fails. The methods of `File` declare none.
fn ordinary_failure(request: &Request, route: &Route) -> Option<&'static str> {
    match request {
        Request::File(_) if route.via.starts_with("java.io.File.") => None,
        Request::File(_) => Some("java/io/FileNotFoundException"),
        Request::Network(NetworkAccess::LookUp(_)) => Some("java/net/UnknownHostException"),
        Request::Network(_) => Some("java/net/ConnectException"),
        _ => Some("java/io/IOException"),
    }
}

fn with_place(sentence: &str, call_site: &CallSite) -> String {
    format!("{} ({})", printable(sentence), call_site.place())
}

pub(super) fn record(attempt: &Attempt, reason: Reason, call_site: &CallSite, route: &Route) -> audit::Denial {
    audit::Denial {
        kind: attempt.kind,
        action: attempt.action.to_owned(),
        target: attempt.target.clone(),
        offender: call_site.qualified_method(),
        file: call_site.file.clone(),
        line: call_site.line,
        via: route.via.clone(),
        test: route.called_by.clone(),
        reason,
        enforced: true,
        details: Details::default(),
    }
}
