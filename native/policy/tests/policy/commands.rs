//! Which commands a policy allows.

use ares_policy::Reason::{ExecutableNotAllowed, NoRule, NotPermitted};
use ares_policy::Request;
use ares_policy::command_line::{split_as_jdk, split_quoted};
use ares_policy::rules::commands::{Command, Launch};

use crate::project::{Ask, Judge, Project, ares2};

const FILES: &[&str] =
    &["tool.sh", "out/tool.sh", "out/sub/", "bin/ok", "bin2/ok", "bin/away -> ../tool.sh", "alias -> tool.sh"];

/// A command that is started. `ROOT` in a word stands for the project.
fn run(line: &str) -> Command {
    Command { words: split_quoted(line), launch: Some(Launch::default()) }
}

fn run_in(directory: &str, line: &str) -> Command {
    Command { launch: Some(Launch { directory: Some(directory.into()), ..Launch::default() }), ..run(line) }
}

fn run_with(variable: &str, line: &str) -> Command {
    Command { launch: Some(Launch { environment: vec![variable.into()], ..Launch::default() }), ..run(line) }
}

/// A command that is put into a new `ProcessBuilder`.
fn draft(line: &str) -> Command {
    Command { launch: None, ..run(line) }
}

impl Ask for Command {
    fn at(self, project: &Project) -> Request {
        let root = project.site.project_root.to_str().unwrap();
        Request::Command(Self { words: self.words.iter().map(|word| word.replace("ROOT", root)).collect(), ..self })
    }
}

fn native(section: &str) -> Judge {
    Judge::new(FILES, &format!("commands: {{{section}}}"))
}

fn settings(commands: &str, arguments: &str, more: &str) -> Judge {
    let lists = format!("commandsAllowedToBeExecuted: [{commands}]\nargumentsAllowedToBePassed: [{arguments}]");
    Judge::new(FILES, &format!("aopMode: INSTRUMENTATION\nrestrictedPackage: de.student.\n{lists}\n{more}"))
}

#[test]
fn a_rule_names_every_word() {
    let it = native(r#"allow: [[echo, hello], [echo, bye, now], [git, log, "*"], [make, all, "**"]]"#);
    it.allows(run("echo hello"));
    it.allows(run("echo bye now"));
    it.allows(run("git log -3"));
    it.allows(run("make all"));
    it.allows(run("make all a b"));
    it.denies(run("echo"));
    it.denies(run("echo hello now"));
    it.denies(run("echo Hello"));
    it.denies(run("echo x/hello"));
    it.denies(run("/bin/echo hello"));
    it.denies(run("git log"));
    it.denies(run("git log a b"));
    it.denies(run("make"));
}

#[test]
fn each_denial_has_its_reason() {
    assert_eq!(native("").denies(run("ls")), NoRule);
    assert_eq!(native("allow: pwd").denies(run("ls")), NotPermitted);
    assert_eq!(native("allow: sh, executables: bin").denies(run("sh")), ExecutableNotAllowed);
}

#[test]
fn an_unreadable_command_matches_no_rule() {
    native("allow: [['**']]").denies(run(""));
    native("allow: [['**']]").denies(draft(""));
}

#[test]
fn a_word_that_names_a_file_means_that_file() {
    let it = native("allow: [[bash, tool.sh], [./tool.sh]]");
    it.allows(run("bash tool.sh"));
    it.allows(run("bash ./tool.sh"));
    it.allows(run("bash ROOT/tool.sh"));
    it.allows(run("bash alias"));
    it.allows(run("ROOT/tool.sh"));
    it.allows(run_in("out", "bash ../tool.sh"));
    it.denies(run("bash out/tool.sh"));
    it.denies(run("bash 'x;y/../tool.sh'"));
    it.denies(run("tool.sh"));
    it.denies(run_in("out", "bash tool.sh"));
    it.denies(run_in("out", "./tool.sh"));
}

#[test]
fn a_file_beside_the_project_stays_that_file_too() {
    let it = Judge::new(&["../check.sh", "out/check.sh", "out/sub/"], "commands: {allow: [[bash, ../check.sh]]}");
    it.allows(run("bash ../check.sh"));
    it.denies(run_in("out/sub", "bash ../check.sh"));
}

#[test]
fn a_link_that_can_be_replaced_is_no_spelling() {
    let it =
        Judge::new(&["tool.sh", "out/l -> ../tool.sh"], "commands: {allow: [[bash, tool.sh]]}\nfiles: {write: out}");
    it.denies(run("bash out/l"));
}

#[test]
fn a_new_builder_needs_only_a_beginning_in_the_native_format() {
    let it = native("allow: [[git, log, -3]]");
    it.allows(draft("git"));
    it.allows(draft("git log -3"));
    it.denies(draft("git push"));
    it.denies(draft("git log -3 more"));
    settings("git", "[log]", "").denies(draft("git"));
    settings("git", "[log]", "").allows(draft("git log"));
}

#[test]
fn a_new_builder_may_still_get_its_directory() {
    let it = native("allow: [[ls, out], [sh, out/tool.sh]]");
    it.allows(draft("ls ."));
    it.allows(draft("sh tool.sh"));
    it.allows(run_in("out", "ls ."));
    it.denies(run("ls ."));
    it.denies(run("sh tool.sh"));
}

#[test]
fn the_program_must_resolve_to_a_listed_executable() {
    let it = native("allow: [['*']], executables: bin");
    it.allows(run("bin/ok"));
    it.allows(run("ROOT/bin2/../bin/ok"));
    it.denies(run("bin2/ok"));
    it.denies(run("bin/away"));
    it.denies(run("bin/missing"));
    it.denies(run("no-such-program"));
    native("allow: sh, executables: /").allows(run("sh"));
}

#[test]
fn a_child_gets_only_the_listed_variables() {
    let it = native("allow: ls, environment: LANG");
    it.allows(run_with("LANG", "ls"));
    it.denies(run_with("LANGUAGE", "ls"));
    it.denies(run_with("LD_PRELOAD", "ls"));
}

#[test]
fn only_an_unguarded_section_lets_a_foreign_process_be_signalled() {
    native("allow: [['**']]").denies(Request::Signal(7));
    Judge::new(&[], "commands: allow").allows(Request::Signal(7));
}

#[test]
fn ares_rules_have_their_wildcards_and_path_tolerance() {
    let it = settings("ls, echo, echo, cat, '*'", "['*'], [a, '*'], [], [data.txt], [--version]", "");
    it.allows(run("ls"));
    it.allows(run("ls a b c"));
    it.allows(run("echo"));
    it.allows(run("echo a b"));
    it.allows(run("cat /srv/data.txt"));
    it.allows(run(r"cat 'dir\data.txt'"));
    it.allows(run("anything --version"));
    it.denies(run("echo a"));
    it.denies(run("cat mydata.txt"));
    it.denies(run("/bin/ls"));
    settings("echo", "['**']", "").denies(run("echo a"));
}

#[test]
fn settings_that_are_off_allow_everything() {
    Judge::new(&[], "restrictedPackage: a").allows(run("ls"));
}

#[test]
fn a_star_is_no_wildcard_among_ares_2s_executables() {
    let entry = "{onThisPathAndAllPathsBelow: '*', readAllFiles: true, overwriteAllFiles: true, createAllFiles: true, \
                 executeAllFiles: true, deleteAllFiles: true}";
    let policy = ares2("Interactions", entry).replace("Executions: []", "Executions: [sh]");
    assert_eq!(Judge::new(&[], &policy).denies(run("sh")), ExecutableNotAllowed);
}

#[test]
fn unlike_ares_a_listed_class_is_no_raw_prefix() {
    let except = &settings("", "", "allowedListedClasses: [a.Helper, b.util]").policy.supervision.except;
    let is_listed = |class: &str| except.iter().any(|pattern| pattern.matches(class));
    assert!(is_listed("a.Helper") && is_listed("a.Helper$1") && is_listed("b.util.Any"));
    assert!(!is_listed("a.HelperTwin") && !is_listed("b.utility.Any"));
}

#[test]
fn unlike_ares_only_a_plain_path_may_come_before_an_argument() {
    let it = settings("sh", "[-c, true]", "");
    it.allows(run("sh -c /bin/true"));
    it.denies(run("sh -c 'rm x; ./true'"));
    it.denies(run("sh -c '$(id)/true'"));
    it.denies(run("sh -c --option=/true"));
}

#[test]
fn unlike_ares_the_words_that_the_jdk_makes_of_a_string_count_too() {
    let (it, line) = (settings("echo", "[a b]", ""), "echo 'a b'");
    it.allows(run(line));
    it.denies(Command { words: split_as_jdk(line), ..run("") });
}

#[test]
fn unlike_ares_a_relative_program_is_found_from_the_childs_directory() {
    settings("./tool.sh", "[]", "").allows(run("./tool.sh"));
    settings("./tool.sh", "[]", "").denies(run_in("out", "./tool.sh"));
    settings("./ok", "[]", "pathsAllowedToBeExecuted: bin").allows(run_in("bin", "./ok"));
    settings("./ok", "[]", "pathsAllowedToBeExecuted: bin").denies(run_in("bin2", "./ok"));
}

#[test]
fn unlike_ares_a_child_gains_no_variable_that_loads_code() {
    let it = settings("ls", "[]", "");
    it.allows(run_with("GREETING", "ls"));
    it.denies(run_with("LD_PRELOAD", "ls"));
    it.denies(run_with("BASH_ENV", "ls"));
    it.denies(run_with("BASH_FUNC_ls%%", "ls"));
    it.denies(run_with("JAVA_TOOL_OPTIONS", "ls"));
    it.denies(run_with("PATH", "ls"));
}

#[test]
fn a_string_is_split_by_ares_rules() {
    assert_eq!(split_quoted(r#"a  "b c" 'd e'f"#), ["a", "b c", "d ef"]);
    assert_eq!(split_quoted(r#"a\ b "\"" '\' "" c\"#), ["a b", "\"", "\\", "c\\"]);
    assert_eq!(split_quoted("a\tb 'open end"), ["a\tb", "open end"]);
    assert_eq!(split_as_jdk(" a\t'b c'\n"), ["a", "'b", "c'"]);
}
