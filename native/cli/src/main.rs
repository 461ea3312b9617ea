//! The `ares` command: runs builds under the agent, grades classes, and writes, checks and explains policies.

mod check;
mod doctor;
mod explain;
mod grade;
mod init;
mod launch;
mod learn;
mod log;
mod operate;
mod properties;
mod report;
mod run;
mod surroundings;
mod words;

use std::io::{self, Write};
use std::process::ExitCode;

use ares_policy::message::printable;
use clap::{Parser, Subcommand};

/// The answer is no: a policy is invalid, a request is denied, a guard does not hold.
const NO: u8 = 1;
/// The question could not be answered.
const TROUBLE: u8 = 2;
/// The same for `run` and `learn`, whose lower statuses are the command's. `env` and `timeout` use it too.
const LAUNCH_TROUBLE: u8 = 125;

/// Holds untrusted code in a JVM to a YAML policy
#[derive(Parser)]
#[command(
    name = "ares",
    version,
    after_help = "\
Examples:
  ares init                                    set an exercise up, or start a new one
  ares doctor                                  prove that the guards hold on this machine
  ares learn --output policy.yaml -- mvn test  write a policy from the reference solution
  ares check policy.yaml                       see what it allows
  ares run --policy policy.yaml -- mvn test    test a submission under it
  ares grade . submissions/* -o grades.csv     grade a whole class"
)]
struct Ares {
    #[command(subcommand)]
    task: Task,
}

#[derive(Subcommand)]
enum Task {
    Init(init::Init),
    Run(run::Run),
    Learn(learn::Learn),
    #[command(subcommand, hide = true)]
    LearnStep(learn::Step),
    Check(check::Check),
    Explain(explain::Explain),
    Grade(grade::Grade),
    Report(report::Report),
    Doctor(doctor::Doctor),
    Status(operate::Status),
    Reload(operate::Reload),
    Stop(operate::Stop),
}

fn main() -> ExitCode {
    let out = &mut io::stdout();
    let (outcome, trouble) = match Ares::parse().task {
        Task::Init(task) => (task.perform(out), TROUBLE),
        Task::LearnStep(task) => (task.perform(), TROUBLE),
        Task::Run(task) => (task.perform(), LAUNCH_TROUBLE),
        Task::Learn(task) => (task.perform(), LAUNCH_TROUBLE),
        Task::Check(task) => (task.perform(out), TROUBLE),
        Task::Explain(task) => (task.perform(out), TROUBLE),
        Task::Grade(task) => (task.perform(out), TROUBLE),
        Task::Report(task) => (task.perform(out), TROUBLE),
        Task::Doctor(task) => (task.perform(out), TROUBLE),
        Task::Status(task) => (task.perform(out), TROUBLE),
        Task::Reload(task) => (task.perform(out), TROUBLE),
        Task::Stop(task) => (task.perform(out), TROUBLE),
    };
    ExitCode::from(outcome.unwrap_or_else(|error| {
        match error.downcast_ref::<ares_policy::read::Error>() {
            Some(error) => complain(error),
            None if error.downcast_ref::<io::Error>().is_some_and(|it| it.kind() == io::ErrorKind::BrokenPipe) => {}
            None => note(&format!("{error:#}")),
        }
        error.downcast_ref().map_or(trouble, launch::NotStarted::status)
    }))
}

/// Says one line on stderr.
fn note(line: &str) {
    // There is nowhere left to report a closed stderr.
    drop(writeln!(io::stderr(), "ares: {}", printable(line)));
}

/// Says on stderr what is wrong with a policy, as the agent does.
fn complain(error: &ares_policy::read::Error) {
    drop(writeln!(io::stderr(), "ares: {error}"));
    if error.lacks_property() {
        note("`ares check`, `explain` and `learn` take a property as -D NAME=VALUE");
    }
}
