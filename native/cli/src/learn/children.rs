//! Learns what confined commands need, as far as records tell.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use ares_jvm::os::confine::Support;
use ares_policy::Policy;
use ares_policy::audit::{Denial, Details, Record};
use ares_policy::message::Kind;
use ares_policy::rules::commands::{Command, Launch};

use super::commands;
use super::spelling::Speller;

pub const UNSEEN: &str = "commands are confined, and what they open by themselves is not learned; \
                          `ares learn --verify`, or a build with the property ares.trace=commands, shows what they lack";

/// The line for `commands`, if one is needed. A policy that is learned here must start here.
pub static CONFINE: LazyLock<&str> = LazyLock::new(|| match Support::find().lacks().is_empty() {
    true => "",
    false => "  confine: best-effort # the kernel where this was learned cannot hold a command to all rules\n",
});

/// A read of each file in the project that a command names, and that was there before the run, unless a rule of `policy`
/// names it too. A folder would give supervised code too much on a guess.
pub fn reads_of_arguments(command: &Record, policy: &Policy, speller: &Speller) -> Vec<Record> {
    let (root, directory) = (speller.root(command), commands::directory(command, speller));
    let words = &command.denial.details.words;
    let launch = Some(Launch { directory: Some(directory.clone()), ..Launch::default() });
    let named = policy.files_named_for(&Command { words: words.clone(), launch });
    let is_input = |real: &PathBuf| real.starts_with(root) && real.is_file() && speller.is_old(real);
    let arguments = words.iter().skip(1).filter(|word| !word.is_empty());
    let inputs = arguments.filter_map(|word| directory.join(word).canonicalize().ok()).filter(is_input);
    inputs.filter(|real| !named.contains(real)).map(|real| on_file(command, "read", &real)).collect()
}

/// The record, or for a child that creates or deletes a file, one for the folder. The kernel grants nothing narrower.
pub fn as_the_kernel_grants(record: &Record) -> Record {
    let Denial { kind, action, details, .. } = &record.denial;
    let changes_folder = details.child.is_some() && *kind == Kind::File && (action == "create" || action == "delete");
    let folder = details.path.as_ref().and_then(|path| Path::new(path).parent()).filter(|_| changes_folder);
    folder.map_or_else(|| record.clone(), |folder| on_file(record, action, folder))
}

fn on_file(cause: &Record, action: &str, real: &Path) -> Record {
    let (target, sandbox) = (real.to_string_lossy().into_owned(), cause.denial.details.sandbox.clone());
    let details = Details { path: Some(target.clone()), sandbox, ..Details::default() };
    let denial = Denial { kind: Kind::File, action: action.to_owned(), target, details, ..cause.denial.clone() };
    Record { denial, ..cause.clone() }
}
