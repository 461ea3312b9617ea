//! Running commands.
//!
//! The breakpoints deny at the call that the student wrote, as Ares does. The gate judges what the kernel will get.

use std::cell::Cell;
use std::collections::HashSet;
use std::env;

use ares_jvm::{Error, Field, Object, Result, jdk, os};
use ares_policy::Request;
use ares_policy::command_line::{split_as_jdk, split_quoted};
use ares_policy::rules::commands::{Command, Launch};

use super::{Call, Hook, breakpoint, confined, gate};
use crate::attribution::Author;
use crate::hooks::{Outcome, Stop};
use crate::watch::Topic::{Commands, Ownership};

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    // The shorter forms of `exec` call these.
    breakpoint(Commands, "java/lang/Runtime", "exec(Ljava/lang/String;[Ljava/lang/String;Ljava/io/File;", exec_line),
    breakpoint(Commands, "java/lang/Runtime", "exec([Ljava/lang/String;[Ljava/lang/String;Ljava/io/File;", exec_words),
    breakpoint(Commands, "java/lang/ProcessBuilder", "<init>([Ljava/lang/String;", construct_from_array),
    breakpoint(Commands, "java/lang/ProcessBuilder", "<init>(Ljava/util/List;", construct_from_list),
    breakpoint(Commands, "java/lang/ProcessBuilder", "start()", start),
    breakpoint(Commands, "java/lang/ProcessBuilder", "startPipeline(", start_pipeline),
    gate(Ownership, "java/lang/ProcessImpl", "forkAndExec(I[B[B[BI[BI[B[IZ)", fork_and_exec),
];

static COMMAND: Field = Field::new("java/lang/ProcessBuilder", "command");
static DIRECTORY: Field = Field::new("java/lang/ProcessBuilder", "directory");
static ENVIRONMENT: Field = Field::new("java/lang/ProcessBuilder", "environment");

thread_local! {
    /// The re-entrancy guard. See [`elements`].
    static IS_READING_LIST: Cell<bool> = const { Cell::new(false) };
}

/// For a command that is on its way to the gate. Under `mode=audit` it will get there, and is recorded then.
fn check_early(call: &Call<'_>, words: Vec<String>, launch: Launch) -> Outcome {
    if call.agent.enforces() { check(call, words, Some(launch)) } else { Ok(()) }
}

/// With no words the JDK runs nothing, and fails in its own way.
fn check(call: &Call<'_>, words: Vec<String>, launch: Option<Launch>) -> Outcome {
    if words.is_empty() { Ok(()) } else { call.check(&Request::Command(Command { words, launch })) }
}

/// The first argument, if the call may be supervised and the argument is not null.
fn first_argument<'e>(call: &Call<'e>) -> Result<Option<Object<'e>>> {
    if call.may_be_supervised()? { call.optional(0) } else { Ok(None) }
}

fn exec_line(call: &Call<'_>) -> Outcome {
    let Some(line) = first_argument(call)?.map(|line| line.text()).transpose()? else { return Ok(()) };
    let launch = exec_launch(call)?;
    let (quoted, real) = (split_quoted(&line), split_as_jdk(&line));
    if real != quoted {
        check(call, quoted, Some(launch.clone()))?;
    }
    check_early(call, real, launch)
}

fn exec_words(call: &Call<'_>) -> Outcome {
    first_argument(call)?.map_or(Ok(()), |words| check_early(call, words.texts()?, exec_launch(call)?))
}

/// Only the first parameter of `exec` is a command. The third says what its relative words mean.
fn exec_launch(call: &Call<'_>) -> Result<Launch> {
    let directory = call.optional(2)?.map(|directory| jdk::path_of(&directory)).transpose()?;
    Ok(Launch { directory, environment: Vec::new() })
}

fn construct_from_array(call: &Call<'_>) -> Outcome {
    first_argument(call)?.map_or(Ok(()), |words| check(call, words.texts()?, None))
}

fn construct_from_list(call: &Call<'_>) -> Outcome {
    first_argument(call)?.map_or(Ok(()), |words| check(call, elements(call, &words)?.texts()?, None))
}

fn start(call: &Call<'_>) -> Outcome {
    if call.may_be_supervised()? { check_builder(call, &call.this()?) } else { Ok(()) }
}

fn start_pipeline(call: &Call<'_>) -> Outcome {
    let Some(builders) = first_argument(call)? else { return Ok(()) };
    elements(call, &builders)?
        .elements()?
        .try_for_each(|builder| check_builder(call, &builder?.ok_or(Stop::Unreadable)?))
}

fn check_builder(call: &Call<'_>, builder: &Object<'_>) -> Outcome {
    let words = elements(call, &COMMAND.require(builder)?)?.texts()?;
    let directory = DIRECTORY.get(builder)?.map(|directory| jdk::path_of(&directory)).transpose()?;
    let block = ENVIRONMENT.get(builder)?.map(|variables| jdk::environment_block(&variables)).transpose()?;
    check_early(call, words, Launch { directory, environment: changed_variables(block.as_deref()) })
}

/// The elements of a list, which must be of one of the JDK's classes.
///
/// Such a list may still wrap a supervised one, whose code then runs here, and is guarded like any other. If that
/// code comes back with a further list, it is not read: the agent would be calling itself without end.
fn elements<'e>(call: &Call<'_>, list: &Object<'e>) -> Result<Object<'e>> {
    if call.author(&list.class()?)? != Author::Jdk || IS_READING_LIST.replace(true) {
        return Err(Error::Unexpected);
    }
    let elements = jdk::to_array(list);
    IS_READING_LIST.set(false);
    elements
}

/// The names of the variables in a child's environment that the JVM's own lacks, or has another value for.
fn changed_variables(block: Option<&[u8]>) -> Vec<String> {
    let Some(block) = block else { return Vec::new() };
    let own: HashSet<Vec<u8>> = env::vars_os()
        .map(|(name, value)| [name.as_encoded_bytes(), b"=", value.as_encoded_bytes()].concat())
        .collect();
    let changed = strings_in(block).filter(|entry| !own.contains(*entry));
    changed
        .map(|entry| String::from_utf8_lossy(entry.split(|byte| *byte == b'=').next().unwrap_or_default()).into_owned())
        .collect()
}

/// The C strings that lie end to end in `block`.
pub(super) fn strings_in(block: &[u8]) -> impl Iterator<Item = &[u8]> {
    block.split_inclusive(|byte| *byte == 0).map(|string| string.strip_suffix(b"\0").unwrap_or(string))
}

fn fork_and_exec(call: &Call<'_>) -> Outcome {
    let sandbox = call.callers().suspect()?;
    if sandbox.is_some() && call.is_watched(Commands) {
        let command = final_command(call).unwrap_or(Command::UNKNOWN);
        call.check(&Request::Command(command.clone()))?;
        if call.enforcer.confines_any() {
            confined::start(call, &command, block(call, 5).map_err(|_| Stop::Failed)?.as_deref())?;
        }
    }
    let Some(pid) = call.native()?.proceed().int() else { return Ok(()) };
    let processes = &call.runs.processes;
    match sandbox {
        Some(sandbox) => {
            processes.note_supervised_child(pid, sandbox, call.runs.adopt(call.env), &call.object(8)?.ints()?);
        }
        None => processes.note_trusted_child(pid),
    }
    Ok(())
}

/// An argument of `forkAndExec` that is a `byte[]` or null.
pub(super) fn block(call: &Call<'_>, index: usize) -> Result<Option<Vec<u8>>> {
    call.optional(index)?.map(|block| block.bytes()).transpose()
}

fn final_command(call: &Call<'_>) -> Result<Command> {
    let block = |index| block(call, index);
    let (program, arguments) = (block(2)?.ok_or(Error::Unexpected)?, block(3)?.unwrap_or_default());
    let words = strings_in(&program)
        .take(1)
        .chain(strings_in(&arguments))
        .map(|word| String::from_utf8_lossy(word).into_owned())
        .collect();
    let directory = block(7)?.and_then(|block| strings_in(&block).next().map(os::path_from_bytes));
    Ok(Command { words, launch: Some(Launch { directory, environment: changed_variables(block(5)?.as_deref()) }) })
}
