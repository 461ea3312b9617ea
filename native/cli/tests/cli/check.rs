//! `ares check`.

use insta::assert_snapshot;

use crate::Project;

const ARES2: &str = "
thisPolicyFileCompliesToThePolicyVersion: 1
regardingTheSupervisedCode:
  theFollowingProgrammingLanguageConfigurationIsUsed: JAVA_USING_MAVEN_WALA_AND_ASPECTJ
  theSupervisedCodeUsesTheFollowingPackage: de.student
  theFollowingClassesAreTestClasses: [de.student.SortTest]
  theFollowingResourceAccessesArePermitted:
    regardingFileSystemInteractions:
      - {onThisPathAndAllPathsBelow: out, readAllFiles: false, overwriteAllFiles: false, createAllFiles: true,
         executeAllFiles: false, deleteAllFiles: true}
    regardingNetworkConnections:
      - {onTheHost: example.org, onThePort: 0, openConnections: true, sendData: true, receiveData: false}
    regardingCommandExecutions: [{executeTheCommand: sh, withTheseArguments: [tool.sh]}]
    regardingThreadCreations: [{createTheFollowingNumberOfThreads: 2, ofThisClass: Lambda-Expression}]
    regardingPackageImports: []
    regardingTimeouts: [timeout: 3000]
";

fn project() -> Project {
    ["tool.sh", "bin/python3.12", "bin/java", "bin/git", "out/run.sh", "data/answers.txt", "src/test/T.java"]
        .into_iter()
        .fold(Project::new(), |project, name| project.file(name, ""))
}

/// The warnings about `policy`, each of which must hold its text, in order.
#[track_caller]
pub fn warns(policy: &str, texts: &[&str]) {
    let answer = project().file("p", policy).ares("check --strict p");
    let warnings: Vec<&str> = answer.stdout.lines().filter(|line| line.starts_with("  warning:")).collect();
    assert!(
        warnings.len() == texts.len() && warnings.iter().zip(texts).all(|(it, text)| it.contains(text)),
        "{answer}"
    );
    assert!(answer.status == i32::from(!texts.is_empty()) && answer.stderr.is_empty(), "{answer}");
}

#[test]
fn says_what_each_format_allows() {
    let native = r#"
supervise: {locations: target/classes, packages: de.student, except: de.student.Helper, privileged: host.Storage}
commands: {allow: [[echo, "a b", "*", "\e[2J"], [./tool.sh, "**"]], executables: [/, .], environment: LANG}
files: {read: data, write: out, deny: data/answers.txt}
network: {connect: "localhost:80", listen: "127.0.0.1:*"}
threads: {max: 4, allow: "pool.*", deny: pool.Legacy}
exit: allow
timeout: 10s"#;
    let settings = "aopMode: ASPECTJ\nrestrictedPackage: de.student.\ncommandsAllowedToBeExecuted: ls\nargumentsAllowedToBePassed: '*'";
    let project = project().file("native", native).file("settings", settings).file("ares2", ARES2);
    assert_snapshot!(project.file("off", "restrictedPackage: a").ares("check native settings ares2 off"));
}

#[test]
fn goes_on_after_an_invalid_policy() {
    assert_snapshot!(project().file("bad", "comands: deny").file("empty", "").ares("check bad missing empty"));
}

#[test]
fn resolves_paths_against_the_project_that_is_named() {
    let project = project().file("p", "{supervise: {locations: .}, files: {read: answers.txt}}");
    assert_eq!(project.ares("check --strict --project data p").status, 0);
    assert_eq!(project.ares("check --strict p").status, 1);
    assert_eq!(project.ares("check --project missing p").status, 2);
}

#[test]
fn warns_of_commands_that_run_anything() {
    warns("commands: {confine: false, allow: [[sh, -c, '*']]}", &["interpreter with free arguments"]);
    warns("commands: {confine: false, allow: [[bin/python3.12, '**']]}", &["interpreter with free arguments"]);
    warns("commands: {confine: false, allow: [[bin/java, -cp, out, '*']]}", &["interpreter with free arguments"]);
    warns("commands: {confine: false, allow: [[sh]]}", &["standard input"]);
    warns("commands: {confine: false, allow: [['*', a]]}", &["any program"]);
    warns("commands: {confine: false, allow: [[env, '**']]}", &["start other programs"]);
    warns("commands: {confine: false, allow: [[bin/git, '**']]}", &["start other programs"]);
    warns("commands: {confine: false, allow: ls, environment: [LANG, LD_PRELOAD]}", &["LD_PRELOAD"]);
    warns(
        "commands: {confine: false, allow: [[sh, tool.sh, '**'], [sh, -c, 'ls a/b'], [bin/java, -version], [bin/git, log, '*']]}",
        &[],
    );
}

#[test]
fn warns_of_programs_that_can_be_written() {
    warns(
        "{commands: {confine: false, allow: out/run.sh}, files: {write: out}}",
        &["runs out/run.sh, which supervised code may write"],
    );
    warns("{commands: {confine: false, allow: [[sh, out/run.sh]]}, files: {write: out}}", &["may write"]);
    warns("{commands: {confine: false, allow: out/a.out}, files: {write: out}}", &["does not exist", "may write"]);
    warns("{commands: {confine: false, allow: ls}, files: allow}", &["files are not guarded"]);
    warns("{commands: {confine: false, allow: out/run.sh}, files: {write: out, deny: out/run.sh}}", &[]);
}

#[test]
fn warns_of_rules_that_do_nothing() {
    warns("files: {read: dtaa, deny: data/answer.txt, write: [new, a/b]}", &["dtaa", "a/b", "data/answer.txt"]);
    warns("supervise: {locations: plugins}", &["plugins, which is supervised, does not exist"]);
    warns("supervise: {locations: src}", &["src holds sources and no classes", "tests' sources"]);
    warns("supervise: {locations: .}", &["tests' sources"]);
    warns("commands: {allow: no-such-program}", &["not on the PATH"]);
    warns("commands: {allow: ls, executables: bin}", &["can never run"]);
}

#[test]
fn warns_of_grants_that_undo_the_rest() {
    warns("commands: allow", &["child process"]);
    warns("native-code: allow", &["native code"]);
    warns("reflection: allow", &["reflection"]);
    warns("files: {write: .}", &["anywhere in the project"]);
    warns("files: {write: '${java.io.tmpdir}'}", &["the project lies in the temporary folder"]);
    warns("files: {read: .}", &[]);
    warns("files: {read: src/test}", &["tests' sources"]);
    warns("supervise: {packages: de.student}", &["only packages"]);
    warns("supervise: {packages: de.student, except: de}", &["only packages", "whole supervised package"]);
}

#[test]
fn a_confined_shell_is_no_loophole() {
    let policy = |confine, more| format!("{{commands: {{allow: [[sh, -c, '*']], confine: {confine}}}, {more}}}");
    warns(&policy("true", ""), &[]);
    warns(&policy("best-effort", ""), &["an older kernel"]);
    warns(&policy("true", "network: allow"), &["the network are not guarded"]);
    warns("{commands: {allow: out/run.sh, environment: LD_PRELOAD, confine: true}, files: {write: out}}", &[]);
    warns("commands: {allow: [[sh, tool.sh]]}", &[]);
    warns("{commands: {allow: [[sh, tool.sh]]}, files: {deny: tool.sh}}", &["cannot read tool.sh"]);
}

#[test]
fn says_what_holds_otherwise_for_a_child() {
    let confined = "
commands: {allow: [[sh, -c, '*']], confine: true}
files: {read: [data, 'bin/*'], write: [out, tool.sh], deny: data/answers.txt}
network: {connect: '127.0.0.1:80'}
environment: deny";
    let project =
        project().file("confined", confined).file("free", "{commands: {allow: ls, confine: false}, environment: deny}");
    assert_snapshot!(project.ares("check --strict confined free"));
    let answer = project.ares("explain confined command sh -c ls");
    assert!(answer.stdout.contains("\nit is confined to the rules for files and the network\n"), "{answer}");
}

#[test]
fn names_a_confined_program_that_is_installed_elsewhere() {
    let policy = "{commands: {allow: [[../opt/bin/tool], [./tool.sh], [sh]], confine: true}, files: {read: FOLDER}}";
    for (folder, count) in [("data", 1), ("../opt", 0)] {
        let answer = project().file("../opt/bin/tool", "").file("p", policy.replace("FOLDER", folder)).ares("check p");
        assert_eq!(answer.stdout.matches("is not among the system's programs").count(), count, "{answer}");
    }
}
