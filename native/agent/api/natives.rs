//! The native methods of the extension's class `Agent`, which says what each does.

use std::path::Path;

use ares_jvm::{Answer, Class, Field, NativeCall, Stack, Thread, Throwable};
use ares_policy::message::{Language, printable};

use super::binding::{Body, Mistake, Natives, Reply};
use super::{Api, forbidden_apis, missing_submission, one_folder};
use crate::log;
use crate::runs::{Denial, Keepers, Kind, Limits, Plan, RunId, Runs, Stream};
use crate::sandboxes::SandboxId;
use crate::threads::Extent;
use crate::watch::Condition;

pub const NATIVES: Natives = Natives {
    name: "the JUnit extension",
    jar: "ares-junit",
    bodies: BODIES,
    // Through `System.out`, a program's class loader and JUnit 4.
    for_anybody: &["admit", "exit", "output", "isSubmitted", "isSupervisedCall"],
};

/// No run has this number, so no thread, process or socket goes with it.
const UNUSED_RUN: RunId = -1;

#[rustfmt::skip]
const BODIES: &[(&str, Body)] = &[
    ("checkVersion(Ljava/lang/String;)V", |_, call| NATIVES.check_version(call)),
    ("admit()V", |_, _| Ok(Answer::Nothing)),
    ("policy(Ljava/lang/String;)I", policy),
    ("timeLimit(I)J", time_limit),
    ("both(II)I", |api, call| Ok(Answer::Number(api.policies.both(call.int(0)?, call.int(1)?).map_err(Mistake::Callers)?.into()))),
    ("hasBudget(I)Z", |api, call| Ok(Answer::Flag(api.policies.budgets(&api.policies.get(call.int(0)?)?) != Limits::default()))),
    ("extended(ILjava/lang/String;)I", extended),
    ("failsOnUncaught(I)Z", fails_on_uncaught),
    ("warnIfUnguarded(ILjava/lang/String;)V", warn_if_unguarded),
    ("forbiddenApis()[Ljava/lang/String;", |api, call| Ok(Answer::Texts(forbidden_apis::list(api, call.env())?))),
    ("missingSubmission()Ljava/lang/String;", missing_submission),
    ("sharedFolder(Ljava/lang/Class;)Ljava/lang/String;", shared_folder),
    ("isSupervisedCall()Z", |api, call| Ok(Answer::Flag(api.context.attribution.callers(&Stack::new(call.env())).suspect() != Ok(None)))),
    ("isShared(Ljava/lang/Thread;)Z", |api, call| Ok(Answer::Flag(api.context.agent.threads.member(thread(call)?.id).is_none()))),
    ("isSubmitted(Ljava/lang/Class;)Z", is_supervised),
    ("language()Ljava/lang/String;", language),
    ("isLeftover(Ljava/lang/Thread;)Z", |api, call| Ok(Answer::Flag(runs(api).is_leftover(&thread(call)?)?))),
    ("threadLocals(Z)Ljava/lang/Object;", thread_locals),
    ("hasBacktrace(Ljava/lang/Throwable;)Z", |_, call| Ok(Answer::Flag(Throwable::of(call.object(0)?)?.has_backtrace()?))),
    ("keepSettings(Ljava/lang/Class;)V", keep_settings),
    ("output(Z[BII)I", output),
    ("heldOutput(I)[[B", |api, call| Ok(Answer::ByteArrays(runs(api).outputs.finish(call.int(0)?).into()))),
    ("budgetVerdict(Ljava/lang/Thread;Z)Ljava/lang/String;", |api, call| Ok(text(runs(api).budget_verdict(&thread(call)?, call.flag(1)?)?))),
    ("free(IJ)V", free),
    ("open(IZIZZ)I", open),
    ("forgetCrowding(I)V", forget_crowding),
    ("isCrowding(I)Z", |api, call| Ok(Answer::Flag(runs(api).is_crowding(call.int(0)?)))),
    ("assign(Ljava/lang/Thread;I)I", |api, call| Ok(Answer::Number(runs(api).assign(&thread(call)?, call.int(1)?)?.into()))),
    ("denial(I)[Ljava/lang/String;", |api, call| Ok(fields(runs(api).take_denial(call.int(0)?)))),
    ("pendingDenial(I)[Ljava/lang/String;", |api, call| Ok(fields(runs(api).pending_denial(call.int(0)?)))),
    ("expect(Z)J", expect),
    ("claim(JZ)[Ljava/lang/String;", claim),
    ("locate(Ljava/lang/Thread;I)Ljava/lang/String;", locate),
    ("deadlock(Ljava/lang/Thread;)[Ljava/lang/String;", deadlock),
    ("stop(Ljava/lang/Thread;ILjava/lang/Throwable;)V", stop),
    ("recall(Ljava/lang/Thread;Ljava/lang/Throwable;)V", recall),
    ("end(Ljava/lang/Thread;Ljava/lang/Throwable;)V", end),
    ("exit(Ljava/lang/Throwable;)V", exit),
    ("close(ILjava/lang/Throwable;)[Ljava/lang/String;", close),
];

fn runs(api: &Api) -> &'static Runs {
    api.context.runs
}

fn thread<'e>(call: &NativeCall<'e>) -> ares_jvm::Result<Thread<'e>> {
    Thread::of(call.object(0)?)
}

fn class<'e>(call: &NativeCall<'e>) -> ares_jvm::Result<Class<'e>> {
    call.object(0)?.into_class()
}

fn text(text: Option<String>) -> Answer {
    text.map_or(Answer::Nothing, Answer::Text)
}

fn fields(denial: Option<Denial>) -> Answer {
    denial.map_or(Answer::Nothing, |denial| {
        let status = denial.exit_status.map(|status| status.to_string()).unwrap_or_default();
        Answer::Texts(vec![denial.action.to_owned(), denial.target, denial.message, status, denial.failure])
    })
}

fn policy(api: &Api, call: &NativeCall<'_>) -> Reply {
    let number = api.policies.load(Path::new(&call.object(0)?.text()?)).map_err(Mistake::Callers)?;
    forbidden_apis::watch(api, call.env(), number)?.map_err(Mistake::Callers)?;
    Ok(Answer::Number(number.into()))
}

fn extended(api: &Api, call: &NativeCall<'_>) -> Reply {
    let number = api.policies.extended(call.int(0)?, &call.object(1)?.text()?).map_err(Mistake::Callers)?;
    Ok(Answer::Number(number.into()))
}

fn fails_on_uncaught(api: &Api, call: &NativeCall<'_>) -> Reply {
    Ok(Answer::Flag(api.policies.fails_on_uncaught(&api.policies.get(call.int(0)?)?)))
}

fn warn_if_unguarded(api: &Api, call: &NativeCall<'_>) -> Reply {
    if api.policies.turns_guards_off(&api.policies.get(call.int(0)?)?) {
        let test = call.object(1)?.text()?;
        log::warn(format_args!("warning: {test} runs unguarded, because an annotation turns the policy off"));
    }
    Ok(Answer::Nothing)
}

fn time_limit(api: &Api, call: &NativeCall<'_>) -> Reply {
    let millis =
        api.policies.time_limit(&api.policies.get(call.int(0)?)?).limit().map_or(0, |limit| limit.as_millis().max(1));
    Ok(Answer::Number(i64::try_from(millis).unwrap_or(i64::MAX)))
}

fn is_supervised(api: &Api, call: &NativeCall<'_>) -> Reply {
    Ok(Answer::Flag(api.context.attribution.author(&class(call)?)?.is_supervised()))
}

fn language(api: &Api, _: &NativeCall<'_>) -> Reply {
    let code = |language| if language == Language::German { "de" } else { "en" };
    Ok(text(api.context.agent.options.language.map(|language| code(language).to_owned())))
}

fn open(api: &Api, call: &NativeCall<'_>) -> Reply {
    let rules = api.policies.get(call.int(2)?)?;
    let (output, limits) = (api.policies.output(&rules), api.policies.budgets(&rules));
    // A group's thread also does JUnit's work between the tests.
    let limits = if call.flag(1)? { limits } else { Limits { cpu: None, ..limits } };
    if call.flag(4)? {
        // A thread that a test starts must be known as that test's, even before there is a supervised class.
        api.context.agent.watch.note(Condition::Awake);
    }
    let shared = call.flag(4)?.then(|| runs(api).share_heap(call.env())).transpose()?;
    let limits = limits.within(Limits { memory: shared, ..Limits::default() });
    let plan = Plan {
        parent: call.int(0)?,
        sandbox: SandboxId::DEFAULT,
        rules,
        kind: if call.flag(1)? { Kind::Test } else { Kind::Group },
        is_supervised: call.flag(3)?,
    };
    Ok(Answer::Number(runs(api).open(call.env(), plan, output, limits)?.into()))
}

fn missing_submission(api: &Api, _: &NativeCall<'_>) -> Reply {
    let (agent, supervision) = (api.context.agent, &api.policies.starting.supervision);
    let problem = (!agent.has_supervised_class()).then(|| missing_submission::describe(supervision, &agent.site));
    Ok(text(problem.flatten().as_deref().map(printable)))
}

fn shared_folder(api: &Api, call: &NativeCall<'_>) -> Reply {
    let (test, site) = (class(call)?, &api.context.agent.site);
    let (name, folder) = (test.name()?, api.context.attribution.folder_of(&test)?);
    Ok(text(folder.and_then(|folder| one_folder::describe(&name, &folder, site)).as_deref().map(printable)))
}

fn free(api: &Api, call: &NativeCall<'_>) -> Reply {
    let keepers = [Keepers::SupervisedClasses, Keepers::SupervisedObjects, Keepers::Tests];
    let keepers = usize::try_from(call.int(0)?).ok().and_then(|index| keepers.get(index));
    runs(api).free_hoards(call.env(), *keepers.ok_or(ares_jvm::Error::Unexpected)?, call.long(1)?.unsigned_abs())?;
    Ok(Answer::Nothing)
}

fn forget_crowding(api: &Api, call: &NativeCall<'_>) -> Reply {
    runs(api).forget_crowding(call.int(0)?);
    Ok(Answer::Nothing)
}

fn thread_locals(_: &Api, call: &NativeCall<'_>) -> Reply {
    static OWN: Field = Field::new("java/lang/Thread", "threadLocals");
    static INHERITABLE: Field = Field::new("java/lang/Thread", "inheritableThreadLocals");
    static TABLE: Field = Field::new("java/lang/ThreadLocal$ThreadLocalMap", "table");
    if let Some(map) = if call.flag(0)? { &INHERITABLE } else { &OWN }.get(&call.env().current_thread()?)? {
        call.answer_with_object(TABLE.require(&map)?)?;
    }
    Ok(Answer::Nothing)
}

fn keep_settings(api: &Api, call: &NativeCall<'_>) -> Reply {
    runs(api).set_settings_keeper(&class(call)?)?;
    Ok(Answer::Nothing)
}

fn output(api: &Api, call: &NativeCall<'_>) -> Reply {
    let stream = if call.flag(0)? { Stream::Err } else { Stream::Out };
    let bytes = call.object(1)?.bytes_in(call.int(2)?, call.int(3)?)?;
    Ok(Answer::Number(runs(api).outputs.write(runs(api).account(call.env()), stream, &bytes) as i64))
}

fn run_of(api: &Api, thread: &Thread<'_>) -> Result<RunId, Mistake> {
    let run = runs(api).concerned(thread).first().copied();
    run.ok_or_else(|| Mistake::Callers("ares: only a running test can expect a denial".to_owned()))
}

fn expect(api: &Api, call: &NativeCall<'_>) -> Reply {
    let thread = Thread::current(call.env())?;
    Ok(Answer::Number(runs(api).expect_denial(run_of(api, &thread)?, &thread, call.flag(0)?)))
}

fn claim(api: &Api, call: &NativeCall<'_>) -> Reply {
    let thread = Thread::current(call.env())?;
    runs(api).forget_exit(&thread);
    Ok(fields(runs(api).claim_denial(run_of(api, &thread)?, call.long(0)?, call.flag(1)?)))
}

fn locate(api: &Api, call: &NativeCall<'_>) -> Reply {
    Ok(text(runs(api).locate(&thread(call)?, call.int(1)?)?))
}

fn deadlock(api: &Api, call: &NativeCall<'_>) -> Reply {
    Ok(Answer::Texts(runs(api).deadlock(&thread(call)?)?))
}

fn stop(api: &Api, call: &NativeCall<'_>) -> Reply {
    runs(api).end_at_time_limit(&thread(call)?, call.int(1)?, &Throwable::of(call.object(2)?)?)?;
    Ok(Answer::Nothing)
}

fn recall(api: &Api, call: &NativeCall<'_>) -> Reply {
    runs(api).recall(&thread(call)?, &Throwable::of(call.object(1)?)?)?;
    Ok(Answer::Nothing)
}

fn end(api: &Api, call: &NativeCall<'_>) -> Reply {
    runs(api).end_at_time_limit(&thread(call)?, UNUSED_RUN, &Throwable::of(call.object(1)?)?)?;
    Ok(Answer::Nothing)
}

fn exit(api: &Api, call: &NativeCall<'_>) -> Reply {
    runs(api).unwind_for_exit(
        &Thread::current(call.env())?,
        &Throwable::of(call.object(0)?)?,
        Extent::SupervisedCode,
    )?;
    Ok(Answer::Nothing)
}

fn close(api: &Api, call: &NativeCall<'_>) -> Reply {
    Ok(fields(runs(api).close(call.env(), call.int(0)?, &Throwable::of(call.object(1)?)?)?))
}
