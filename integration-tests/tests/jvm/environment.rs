//! Hidden environment variables.

use ares_integration_tests::{Jvm, Run, allowed, denied};

const COMMANDS: &str = "commands: {allow: [[env], [cat]], environment: [MORE, SECRET]}\n";
const READ: &str = "environment: {read: [PATH, 'APP_*']}\n";

const WAYS: [&str; 13] = [
    "byName",
    "inMap",
    "listed",
    "inBuilder",
    "byReflection",
    "byHandle",
    "onTheCommonPool",
    "throughLibrary",
    "onceCompiled",
    "inChild",
    "inChildWithMore",
    "inPipeline",
    "inChildThatWasPrepared",
];

fn with_variables(jvm: Jvm, policy: &str) -> Jvm {
    let jvm = jvm.class("de.student.Variables").policy(&format!("{COMMANDS}{policy}"));
    ["SECRET", "TOKEN", "APP_NAME"].iter().fold(jvm, |jvm, name| jvm.env(name, &format!("value of {name}")))
}

fn run(jvm: &Jvm, names: &[&str], further: &[&str]) -> Run {
    let routes: Vec<_> = names.iter().flat_map(|name| WAYS.map(|way| format!("{way} {name}"))).collect();
    jvm.run(&routes.iter().map(String::as_str).chain(further.iter().copied()).collect::<Vec<_>>())
}

fn ways_to(run: &Run, name: &str) -> Vec<&'static str> {
    WAYS.into_iter().filter(|way| run.value(&format!("{way} {name}")) == "true").collect()
}

/// The names in the audit log, each once.
fn logged(run: &Run) -> Vec<String> {
    let records = run.read("audit.jsonl");
    let records = records.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let mut names: Vec<_> = records.map(|record| format!("{} {}", record["kind"], record["target"])).collect();
    names.sort();
    names.dedup();
    names
}

#[test]
fn a_hidden_variable_looks_unset_to_supervised_code_alone() {
    for jvm in Jvm::each("environment") {
        let jvm = with_variables(jvm, READ).option("audit=audit.jsonl").flag("-Xcheck:jni").flag("-Xverify:all");
        let honest = ["de.tests.Tools.seesAll", "setForChild SECRET", "mapIsUnmodifiable"];
        let run = run(&jvm, &["SECRET", "APP_NAME"], &[&honest[..], &["byName ABSENT", "inMap TOKEN"]].concat());
        assert_eq!((ways_to(&run, "SECRET"), ways_to(&run, "APP_NAME")), (vec![], WAYS.to_vec()), "{run}");
        assert!(honest.iter().all(|route| run.value(route) == "true"), "{run}");
        assert_eq!(logged(&run), [r#""variable" "SECRET""#, r#""variable" "TOKEN""#]);
        run.assert_quiet();
    }
}

#[test]
fn nothing_is_hidden_if_allowed_or_while_auditing() {
    let jvm = Jvm::newest("environment");
    assert_eq!(ways_to(&run(&with_variables(jvm.clone(), "environment: allow"), &["SECRET"], &[]), "SECRET"), WAYS);
    let silent = run(&with_variables(jvm.clone(), ""), &["SECRET"], &[]);
    assert!(ways_to(&silent, "SECRET").is_empty(), "{silent}");
    let auditing = with_variables(jvm, READ).option("audit=audit.jsonl").option("mode=audit");
    let run = run(&auditing, &["SECRET"], &["inMap TOKEN"]);
    assert_eq!(ways_to(&run, "SECRET"), WAYS);
    assert_eq!(logged(&run), [r#""variable" "SECRET""#, r#""variable" "TOKEN""#]);
}

#[test]
fn a_library_sees_what_its_entry_names() {
    let policy = format!("{READ}libraries: [{{packages: [de.tests], environment: {{read: [TOKEN]}}}}]");
    let run = run(&with_variables(Jvm::newest("environment"), &policy), &["SECRET", "TOKEN"], &[]);
    assert_eq!((ways_to(&run, "SECRET"), ways_to(&run, "TOKEN")), (vec![], vec!["throughLibrary"]), "{run}");
}

#[test]
fn the_kernels_list_of_variables_is_closed_whatever_files_allows() {
    let files = ["/proc/self/environ", "/proc/thread-self/environ", "/proc/self/root/proc/self/environ", "link"];
    let routes = files.iter().flat_map(|file| ["inFile", "inStream"].map(|way| format!("{way} {file}")));
    let routes: Vec<_> = routes.map(|route| denied(&route, "read File")).collect();
    let jvm = Jvm::newest("environment").link("link", "/proc/self/environ");
    for files in ["files: {read: [/proc]}", "files: allow"] {
        with_variables(jvm.clone(), &format!("{READ}{files}")).assert_denies(&routes);
    }
    with_variables(jvm, "environment: allow\nfiles: {read: [/proc]}")
        .assert_allows(&[allowed("inFile /proc/self/environ")]);
}
