//! What each format means, however it was saved.

use std::fs;
use std::path::Path;
use std::time::Duration;

use ares_policy::rules::commands::{CommandRule, Environment, Word};
use ares_policy::rules::threads::Limit;
use ares_policy::{Format, Permission, Policy, Section};

use crate::project::{ARES2, Project, ares2};

fn texts<T: ToString>(items: &[T]) -> Vec<String> {
    items.iter().map(T::to_string).collect()
}

fn command_rules(policy: &Policy) -> &[CommandRule] {
    &policy.commands.rules().unwrap().allow
}

#[track_caller]
fn assert_same(clean: &str, saved: &str) {
    let project = Project::with(&["target/classes/"]);
    assert_eq!(format!("{:?}", project.policy(clean)), format!("{:?}", project.policy(saved)), "{saved}");
}

#[test]
fn the_native_format_is_read_whole() {
    let project = Project::with(&["real/", "data -> real"]);
    let policy = project.policy(
        r#"
version: 1
supervise: {locations: [classes], packages: [de.student], except: [a.Helper], privileged: [b.Storage]}
commands: {allow: [[git, "*", "**"]], executables: [bin], environment: [LANG]}
files: {read: [data], write: ["${java.io.tmpdir}/out"], deny: [data/answers.txt]}
network: {connect: ["LocalHost.:80", "*.example.org:*", "[::1]:8"], listen: ["*:*", "unix:data/s"]}
threads: {max: 4, allow: ["pool.*"], deny: [pool.Legacy]}
exit: allow
native-code: deny
reflection: allow
timeout: 1m 30s
"#,
    );
    let (root, temp) = (project.site.project_root.display(), project.site.temp_dir.display());
    let (supervision, commands) = (&policy.supervision, policy.commands.rules().unwrap());
    assert_eq!(supervision.locations, [project.path("classes").into()]);
    assert_eq!(texts(&supervision.packages), ["de.student"]);
    assert_eq!(texts(&supervision.except), ["a.Helper"]);
    assert_eq!(texts(&supervision.privileged), ["b.Storage"]);
    assert_eq!(commands.allow, [CommandRule(vec![Word::SameFile("git".into()), Word::AnyOne, Word::Rest])]);
    assert_eq!(commands.executables, [project.path("bin")]);
    assert_eq!(commands.environment, Environment::Only(vec!["LANG".into()]));
    let files = policy.files.rules().unwrap();
    assert_eq!(
        texts(&files.grants),
        [format!("read: {root}/real"), format!("read, create, overwrite, delete: {temp}/out")]
    );
    assert_eq!(texts(&files.deny), [format!("deny: {root}/real/answers.txt")]);
    assert_eq!(
        texts(&policy.network.rules().unwrap().rules),
        [
            "connect, send, receive: localhost:80",
            "connect, send, receive: *.example.org:*",
            "connect, send, receive: [::1]:8",
            "listen, send, receive: *:*",
            &format!("listen, send, receive: unix:{root}/real/s"),
        ]
    );
    let threads = policy.threads.rules().unwrap();
    assert_eq!(threads.limit, Limit::Alive(4));
    assert_eq!([texts(&threads.allow), texts(&threads.deny)], [["pool.*"], ["pool.Legacy"]]);
    assert_eq!(
        [policy.exit, policy.native_code, policy.reflection],
        [Permission::Allow, Permission::Deny, Permission::Allow]
    );
    assert_eq!(policy.time_limit().limit(), Some(Duration::from_secs(90)));
}

#[test]
fn an_empty_file_is_the_empty_policy() {
    let project = Project::with(&["target/classes/"]);
    let empty = Policy::empty(project.site.clone());
    assert_eq!(empty.supervision.locations, [project.path("target/classes").into()]);
    for text in ["", "\n", "# nothing\n", "---\n", "{}", "\u{feff}", "version: 1"] {
        assert_eq!(format!("{:?}", project.policy(text)), format!("{empty:?}"), "{text:?}");
    }
}

#[test]
fn a_policy_means_the_same_however_it_is_saved() {
    let clean = "commands:\n  allow:\n    - [echo, hi]\nfiles:\n  read: [data]\n  write: [data]\n";
    assert_same(clean, &format!("\u{feff}{clean}"));
    assert_same(clean, &clean.replace('\n', "\r\n"));
    assert_same(clean, &clean.replace('\n', "\r"));
    assert_same(clean, &clean.replace('\n', "  # it's [[ \"so &a\n\n"));
    assert_same(clean, &format!("%YAML 1.2\n---\n{clean}...\n"));
    assert_same(clean, &clean.replace("[data]", "data"));
    assert_same(clean, &clean.replace("[data]", "[./data/]"));
    assert_same(clean, &clean.replace("[data]", "\n  - ${PROJECT_ROOT}/data"));
    assert_same(clean, &clean.replace("[echo, hi]", "- echo\n      - 'hi'"));
    assert_same(clean, &clean.replace("read: [data]", "read: &d [data]").replace("write: [data]", "write: *d"));
    assert_same(clean, &clean.replace("read: [data]", "<<: {read: data, write: other}"));
    assert_same(clean, &format!("{clean}  deny:\nnetwork:\nthreads: deny\nsupervise:\nexit:\ntimeout:\n"));
    assert_same(
        clean,
        "{\n\t\"commands\": {\"allow\": [[\"echo\",\"hi\"]]},\n\t\"files\":{\"read\":[\"data\"],\"write\":\"data\"}\n}",
    );
    assert_same(clean, &clean.replace("]\n", "]# no space\n"));
    assert_same(clean, &clean.replace('\n', "\u{2028}"));
    assert_same(clean, &clean.replace("[data]", "[\ndata,\n]"));
    assert_same(clean, &clean.replace("[data]", "&same [data]"));
    assert_same("commands: {allow: [[cat, '-', '_', '-']]}", "commands: {allow: [[cat, -, _, -]]}");
    assert_same("apis: {deny: a.B, hint: Why}", "apis:\n  deny: a.B\n  hint: |\n    Why");
    assert_same(ARES2, &format!("{ARES2}  theFollowingTestBehaviorIsConfigured: {{ }}\n"));
    assert_same(ARES2, &format!("{ARES2}  theFollowingTestBehaviorIsConfigured:\n"));
    assert_same("commands: {allow: [[ls]]}", "commands: {allow: ls}");
    assert_same("commands: {allow: [[ls], [git, log]]}", "commands: {allow: [ls, [git, log]]}");
    assert_same("commands: deny", "commands: []");
    assert_same("threads: {max: 4}", "threads: {max: '4'}");
    assert_same("threads: {max: 4}", "threads: {max: 4.0}");
    assert_same(ARES2, &ARES2.replace(" []", "").replace("[de.student.SortTest]", "de.student.SortTest"));
}

#[test]
fn numbers_and_booleans_keep_the_text_that_was_typed() {
    let typed =
        ["x", "007", "1.10", "0x1F", "1e3", "+1", "-0", "True", "no", "null", "~", ".inf", "99999999999999999999999"];
    let policy = Project::with(&[]).policy(&format!("commands: {{allow: [&a [{}], *a]}}", typed.join(", ")));
    let words = CommandRule(typed.map(|text| Word::SameFile(text.into())).into());
    assert_eq!(command_rules(&policy), [words.clone(), words]);
}

#[test]
fn brackets_in_quotes_are_no_nesting() {
    let rules = r#"['[', "\"[", 'it''s [', "&a", "&a"],"#.repeat(100);
    assert_eq!(command_rules(&Project::with(&[]).policy(&format!("commands: {{allow: [{rules}]}}"))).len(), 100);
}

#[test]
fn a_word_keeps_a_placeholder_that_is_not_ours() {
    let project = Project::with(&[]);
    let policy = project.policy("commands: {allow: [['${java.home}/bin/java', '${HOME}${${user.home}']]}");
    let words: Vec<&str> = command_rules(&policy)[0].0.iter().map(Word::text).collect();
    let (jdk, home) = (project.site.java_home.display(), project.site.user_home.display());
    assert_eq!(words, [format!("{jdk}/bin/java"), format!("${{HOME}}${{{home}")]);
}

#[test]
fn a_missing_max_is_none_unless_classes_are_named() {
    let limit = |text: &str| Project::with(&[]).policy(text).threads.rules().unwrap().limit.clone();
    assert_eq!(limit("threads: {allow: a.B}"), Limit::None);
    assert_eq!(limit("threads: {deny: a.B}"), Limit::Alive(0));
    assert_eq!(limit("threads: {allow: []}"), Limit::Alive(0));
}

#[test]
fn locations_and_resources_follow_the_build() {
    let project =
        Project::with(&["build/classes/java/main/", "build/classes/kotlin/main/", "build/classes/java/test/"]);
    let [java, kotlin, resources] =
        ["build/classes/java/main", "build/classes/kotlin/main", "build/resources/main"].map(|it| project.path(it));
    let folders = |text: &str| {
        let supervision = project.policy(text).supervision;
        (supervision.locations.into_iter().map(|place| place.path).collect::<Vec<_>>(), supervision.resources)
    };
    assert_eq!(folders(""), (vec![java.clone(), kotlin.clone()], vec![resources.clone()]));
    assert_eq!(folders(ARES2), folders(""));
    assert_eq!(folders("supervise: {packages: a}"), (vec![], vec![java, kotlin, resources]));
    assert_eq!(folders("supervise: {locations: plugins}"), (vec![project.path("plugins")], vec![]));
    assert_eq!(Project::with(&[]).policy("").supervision.locations, []);
}

#[test]
fn ares_settings_guard_commands_and_native_code_alone() {
    let policy = Project::with(&[]).policy(
        "aopMode: ASPECTJ\nrestrictedPackage: de.student.\ncommandsAllowedToBeExecuted: [ls, '*']\n\
         argumentsAllowedToBePassed: [[-n, 1, '*'], ['*']]",
    );
    let suffix = |text: &str| Word::PathSuffix(text.into());
    assert_eq!((policy.format, policy.enabled, policy.unenforced.len()), (Format::AresSettings, true, 0));
    assert_eq!(command_rules(&policy)[0].0, [Word::Exact("ls".into()), suffix("-n"), suffix("1"), Word::AnyOne]);
    assert_eq!(command_rules(&policy)[1].0, [Word::AnyOne, Word::Rest]);
    assert_eq!((&policy.files, &policy.network), (&Section::Unguarded, &Section::Unguarded));
    assert_eq!(policy.threads, Section::Unguarded);
    assert_eq!(
        [policy.exit, policy.native_code, policy.reflection],
        [Permission::Allow, Permission::Deny, Permission::Allow]
    );
}

#[test]
fn ares_settings_say_when_they_are_off() {
    for (text, key) in [
        ("restrictedPackage: a", "aopMode"),
        ("restrictedPackage: a\naopMode:", "aopMode"),
        ("restrictedPackage: a\naopMode: ''", "aopMode"),
        ("aopMode: ASPECTJ", "restrictedPackage"),
        ("aopMode: ASPECTJ\nrestrictedPackage: ''", "restrictedPackage"),
    ] {
        let policy = Project::with(&[]).policy(text);
        assert!(!policy.enabled, "{text}");
        assert_eq!(
            policy.unenforced,
            [format!("{key} is missing or empty, which turns the agent off: nothing is enforced")]
        );
    }
}

#[test]
fn ares_packages_are_raw_prefixes() {
    let project = Project::with(&[]);
    let covers = |text: &str| project.policy(text).supervision.covers_package("de.students.Main");
    assert!(covers(ARES2));
    assert!(covers("restrictedPackage: de.student"));
    assert!(!covers("restrictedPackage: de.student."));
    assert!(!covers("supervise: {packages: de.student}"));
}

#[test]
fn ares_2_is_read_whole() {
    let project = Project::with(&[]);
    let policy = project.policy(ARES2);
    assert_eq!((policy.format, texts(&policy.supervision.except)), (Format::Ares2, vec!["de.student.SortTest".into()]));
    assert_eq!([policy.exit, policy.native_code, policy.reflection], [Permission::Deny; 3]);
    assert!(policy.apis.is_guarded());

    let policy = project.policy(&ares2("Timeouts", "timeout: 3000, timeout: 250"));
    assert_eq!(policy.time_limit().limit(), Some(Duration::from_millis(250)));

    let policy = project.policy(&ares2("Executions", "git log, {executeTheCommand: a, withTheseArguments: b}"));
    assert_eq!(texts(command_rules(&policy)), [r#"["git log"]"#, r#"["a", "b"]"#]);

    let policy = project.policy(&ares2(
        "Interactions",
        "{onThisPathAndAllPathsBelow: bin, readAllFiles: false, overwriteAllFiles: false, createAllFiles: false, \
         executeAllFiles: true, deleteAllFiles: false}",
    ));
    assert_eq!(policy.commands.rules().unwrap().executables, [project.path("bin")]);
    assert_eq!(policy.files.rules().unwrap().grants, []);
}

#[test]
fn a_test_has_ten_seconds_unless_the_policy_says() {
    let project = Project::with(&[]);
    let limit = |text: &str| project.policy(text).time_limit().to_string();
    assert_eq!(["", "version: 1", "threads: {max: 2}", "timeout:", ARES2].map(limit), ["10s"; 5]);
    assert_eq!(["timeout: unlimited", "timeout: ' Unlimited'", "aopMode: ASPECTJ"].map(limit), ["unlimited"; 3]);
    assert_eq!(limit("timeout: 90s"), "1m 30s");
    for word in ["none", "off", "0", "-1s", "infinite"] {
        assert!(project.error(&format!("timeout: {word}")).contains("`unlimited`"), "{word}");
    }
}

#[test]
fn the_manuals_examples_load() {
    let examples = include_str!("../../../../docs/policy.md").split("```yaml\n").skip(1);
    let format = |example: &str| Project::with(&[]).policy(example.split("```").next().unwrap()).format;
    let mut formats: Vec<_> = examples.map(format).collect();
    formats.dedup();
    assert_eq!(formats, [Format::Native, Format::Ares2, Format::AresSettings]);
}

#[test]
fn the_ready_made_policies_load() {
    let site = Project::with(&[]).site;
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../policies")).unwrap();
    let policies = files.map(|file| file.unwrap().path()).filter(|path| path.extension().unwrap() == "yaml");
    let formats: Vec<Format> = policies.map(|path| Policy::load(&path, site.clone()).unwrap().format).collect();
    assert_eq!(formats, [Format::Native; 8]);
}

#[test]
fn a_size_is_read_as_people_write_it() {
    let project = Project::with(&[]);
    let memory = |text: &str| project.policy(&format!("memory: {text}")).memory.unwrap().to_string();
    for text in ["256MB", "256 MB", "256mb", "256m", "256M", "256MiB", "0.25GB", "262144KB", "'256 MB '"] {
        assert_eq!(memory(text), "256 MB", "{text}");
    }
    assert_eq!(["unlimited", "Unlimited", "1500B"].map(memory), ["unlimited", "unlimited", "1500 bytes"]);
    assert_eq!(project.policy("output: 64KB").output.unwrap().0, 65_536);
    let mistakes = [
        ("256", "has no unit"),
        ("1,5 GB", "is not a size"),
        ("1.024 MB", "in two ways"),
        ("-1MB", "is not a size"),
        ("0MB", "less than 1KB"),
        ("lots", "is not a size"),
    ];
    for (text, cause) in mistakes {
        assert!(project.error(&format!("output: {text}")).contains(cause), "{text}");
    }
}
