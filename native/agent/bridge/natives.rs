//! The native methods of `io.github.aresagent.Agent`, which says what each does.

use std::ffi::CStr;
use std::path::Path;

use super::scopes::ScopeId;
use super::{denials, ending, leftovers, policies, scopes};
use crate::attribution::{self, Origin};
use crate::guards;
use crate::jvmti::Arguments;
use crate::jvmti::natives::{Answer, Native, Refusal, Table};
use crate::jvmti::{Env, Stack, Thread, Throwable};
use crate::state::agent;

type Reply = Result<Answer, Refusal>;

/// Grows when the shim needs a new native. No native ever goes, or changes its meaning.
const PROTOCOL: i64 = 2;
/// What `ares-junit` 0.1.0, which speaks protocol 1, insists on hearing.
const FIRST_HANDSHAKE: &str = "0.1.0";

pub const TABLE: Table = Table { natives: NATIVES, vet: refuse_supervised_caller };

#[rustfmt::skip]
const NATIVES: &[Native] = &[
    native(c"version", c"()Ljava/lang/String;", |_| Ok(Answer::Text(FIRST_HANDSHAKE.to_owned()))),
    native(c"protocol", c"()I", |_| Ok(Answer::Number(PROTOCOL))),
    native(c"policy", c"(Ljava/lang/String;)I", policy),
    native(c"timeLimit", c"(I)J", time_limit),
    native(c"activate", c"(I)V", activate),
    native(c"open", c"(IZ)I", open),
    native(c"assign", c"(Ljava/lang/Thread;I)I", assign),
    native(c"denial", c"(I)[Ljava/lang/String;", |call| Ok(answer(denials::take(call.int(0)?)))),
    native(c"expect", c"(Z)J", expect),
    native(c"claim", c"(JZ)[Ljava/lang/String;", claim),
    native(c"locate", c"(Ljava/lang/Thread;I)Ljava/lang/String;", locate),
    native(c"stop", c"(Ljava/lang/Thread;ILjava/lang/Throwable;)V", stop),
    native(c"recall", c"(Ljava/lang/Thread;Ljava/lang/Throwable;)V", recall),
    native(c"close", c"(ILjava/lang/Throwable;)[Ljava/lang/String;", close),
];

const fn native(name: &'static CStr, descriptor: &'static CStr, body: fn(&Arguments<'_>) -> Reply) -> Native {
    Native { name, descriptor, body }
}

/// No policy and no mode lets supervised code in.
fn refuse_supervised_caller(env: Env<'_>) {
    let stack = Stack::new(env);
    if attribution::may_be_supervised(&stack).unwrap_or(true) {
        let origin = attribution::maker(&stack).ok().flatten().unwrap_or_else(Origin::unknown);
        let sentence = format!(
            "Ares Security Error (Reason: Student-Code; Stage: Execution): {} tried to illegally use the JUnit \
             extension but was blocked by Ares.",
            origin.qualified_method()
        );
        denials::note_refusal(env, &denials::with_place(&sentence, &origin));
        env.throw_security_exception(&sentence);
    }
}

fn answer(denial: Option<denials::Denial>) -> Answer {
    denial.map_or(Answer::Nothing, |denial| {
        let status = denial.exit_status.map(|status| status.to_string()).unwrap_or_default();
        Answer::Texts(vec![denial.action.to_owned(), denial.target, denial.message, status])
    })
}

fn policy(call: &Arguments<'_>) -> Reply {
    let number = policies::load(Path::new(&call.object(0)?.text()?)).map_err(Refusal::Argument)?;
    Ok(Answer::Number(number.into()))
}

fn time_limit(call: &Arguments<'_>) -> Reply {
    let millis = policies::get(call.int(0)?)?.timeout.map_or(0, |limit| limit.as_millis().max(1));
    Ok(Answer::Number(i64::try_from(millis).unwrap_or(i64::MAX)))
}

fn activate(call: &Arguments<'_>) -> Reply {
    agent().activate(policies::get(call.int(0)?)?);
    Ok(Answer::Nothing)
}

fn open(call: &Arguments<'_>) -> Reply {
    Ok(Answer::Number(scopes::open(call.int(0)?, call.flag(1)?, leftovers::busy_threads(call.env)?).into()))
}

fn assign(call: &Arguments<'_>) -> Reply {
    Ok(Answer::Number(scopes::assign(&Thread::of(call.object(0)?)?, call.int(1)?)?.into()))
}

fn own_scope(env: Env<'_>) -> Result<ScopeId, Refusal> {
    let scope = scopes::concerned(Thread::current(env)?.id).first().copied();
    scope.ok_or_else(|| Refusal::Argument("ares: only a running Jupiter or jqwik test can expect a denial".to_owned()))
}

fn expect(call: &Arguments<'_>) -> Reply {
    Ok(Answer::Number(denials::expect(own_scope(call.env)?, &Thread::current(call.env)?, call.flag(0)?)))
}

fn claim(call: &Arguments<'_>) -> Reply {
    let thread = Thread::current(call.env)?;
    ending::forget_exit(&thread);
    Ok(answer(denials::claim(own_scope(call.env)?, call.long(0)?, call.flag(1)?)))
}

fn locate(call: &Arguments<'_>) -> Reply {
    Ok(leftovers::locate(&Thread::of(call.object(0)?)?, call.int(1)?)?.map_or(Answer::Nothing, Answer::Text))
}

fn stop(call: &Arguments<'_>) -> Reply {
    leftovers::end_at_time_limit(&Thread::of(call.object(0)?)?, call.int(1)?, &Throwable::of(call.object(2)?)?)?;
    Ok(Answer::Nothing)
}

fn recall(call: &Arguments<'_>) -> Reply {
    leftovers::recall(&Thread::of(call.object(0)?)?, &Throwable::of(call.object(1)?)?)?;
    Ok(Answer::Nothing)
}

fn close(call: &Arguments<'_>) -> Reply {
    let scope = call.int(0)?;
    let ended = leftovers::end_at_close(call.env, scope, &Throwable::of(call.object(1)?)?);
    scopes::close(call.env, scope);
    guards::thread::close_account(call.env, scope);
    let denial = denials::close(scope);
    ended?;
    Ok(answer(denial))
}
