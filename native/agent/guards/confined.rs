//! Starts a command in the JDK's place if the kernel is to hold it to the policy.

use std::env;

use ares_jvm::os::confine::{Failure, Job, Stream, Support};
use ares_jvm::standard_streams::{IN, OUT};
use ares_jvm::{Error, Result};
use ares_policy::paths::covers;
use ares_policy::rules::commands::Command;

use super::command::{block, strings_in};
use super::{Call, Hook, gate};
use crate::enforce::Confinement;
use crate::hooks::{Outcome, Stop};
use crate::log;
use crate::watch::Topic::Ownership;

pub const HOOKS: &[Hook] = &[gate(Ownership, "java/lang/ProcessHandleImpl", "waitForProcessExit0(JZ)", wait_for_exit)];

/// The JDK's statuses for a child that `destroy`, `destroyForcibly` or a closed pipe has ended.
const ENDED_FROM_OUTSIDE: [i32; 3] = [128 + 15, 128 + 9, 128 + 13];

/// Gives `forkAndExec` its result, unless the JDK is to start the command. `variables` is the child's environment, as C
/// strings that lie end to end, if it is not the JVM's.
pub fn start(call: &Call<'_>, command: &Command, variables: Option<&[u8]>) -> Outcome {
    let throw = |cause: &dyn std::fmt::Display| {
        call.env.throw("java/io/IOException", &cause.to_string());
        Stop::Thrown
    };
    let confinement = call.state.enforcer.confinement(&call.stack, command);
    let confinement = confinement.map_err(|cause| throw(&format_args!("the command cannot be confined: {cause}")))?;
    let Some(confinement) = confinement else { return Ok(()) };
    // From here on, the JDK must not get to start the command.
    let failed = |_: Error| Stop::Failed;
    let (native, sandboxes) = (call.native().map_err(failed)?, confinement.sandboxes.clone());
    let job = job(call, command, variables, confinement).map_err(failed)?;
    match call.state.agent.kernel.get_or_init(Support::find).start(job) {
        Ok(child) => {
            let program = command.words.first().cloned().unwrap_or_default();
            call.runs.processes.confined.note(child.family, (child.pid, program), sandboxes, call.runs.adopt(call.env));
            native.answer_with_child(child.pid, child.pipes).map_err(failed)
        }
        Err(Failure::Missing) => native.fail_as_missing_program().map_err(failed),
        Err(failure) => Err(throw(&failure)),
    }
}

fn job(call: &Call<'_>, command: &Command, variables: Option<&[u8]>, confinement: Confinement) -> Result<Job> {
    let strings = |block: &[u8]| strings_in(block).map(<[u8]>::to_vec).collect::<Vec<_>>();
    let mut words = strings(&block(call, 2)?.ok_or(Error::Unexpected)?);
    words.truncate(1);
    words.extend(strings(&block(call, 3)?.unwrap_or_default()));
    let inherited =
        || env::vars_os().map(|(name, value)| [name.as_encoded_bytes(), b"=", value.as_encoded_bytes()].concat());
    // Trusted code that has replaced a stream keeps the real one for its results.
    let is_replaced = |number| call.standard_streams.is_replaced(number);
    let stream = |fd| match fd {
        -1 => Stream::Pipe,
        0 if is_replaced(IN) => Stream::Nothing,
        1 if is_replaced(OUT) => Stream::Open(2),
        fd => Stream::Open(fd),
    };
    let site = &call.agent.site;
    let temp_dir = site.real_path(&site.temp_dir);
    Ok(Job {
        words,
        variables: variables.map_or_else(|| inherited().collect(), strings),
        directory: command.launch.as_ref().and_then(|launch| launch.directory.clone()),
        streams: <[i32; 3]>::try_from(call.object(8)?.ints()?).map_err(|_| Error::Unexpected)?.map(stream),
        merges_errors: call.flag(9)?,
        plans: confinement.plans,
        // A loader would find classes that the child has put there.
        temp_dir: Some(temp_dir).filter(|folder| !site.class_path().any(|entry| covers(entry, folder))),
        tracer: confinement.tracer,
    })
}

/// The kernel tells only the child what it was kept from, and its output may go unread.
fn wait_for_exit(call: &Call<'_>) -> Outcome {
    let native = call.native()?;
    let (pid, status) = (native.long(0)?, native.proceed().int());
    let has_failed = status.is_some_and(|status| status > 0 && !ENDED_FROM_OUTSIDE.contains(&status));
    let program = call.runs.processes.confined.first_failure(pid, has_failed);
    if let Some((program, status)) = program.zip(status).filter(|_| !call.agent.options.traces_commands) {
        log::warn(format_args!(
            "the confined command `{program}` ended with status {status}. If the policy may be the cause, the agent \
             option `trace=commands` shows what it kept the command from. In a build, set the property ares.trace=commands"
        ));
    }
    Ok(())
}
