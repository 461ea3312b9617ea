//! What must hold for any input. The seed is fixed, so a run is repeatable.

use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Path, PathBuf};

use ares_policy::command_line::{split_as_jdk, split_quoted};
use ares_policy::message::printable;
use ares_policy::rules::commands::{Command, Launch};
use ares_policy::rules::files::{FileAccess, Operation};
use ares_policy::{Policy, Request, look_up, paths};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::project::{ARES2, Project};

fn allows(policy: &Policy, words: &[String], launch: Option<Launch>) -> bool {
    policy.decide(&Request::Command(Command { words: words.to_vec(), launch }), look_up::never).is_allowed()
}

fn runs(policy: &Policy, words: &[String]) -> bool {
    allows(policy, words, Some(Launch::default()))
}

/// Wildcard matching as a textbook has it.
fn matches(rule: &[String], words: &[String]) -> bool {
    match (rule, words) {
        ([rest], _) if rest == "**" => true,
        ([expected, rule @ ..], [actual, words @ ..]) => {
            (expected == "*" || expected == actual) && matches(rule, words)
        }
        _ => rule.is_empty() && words.is_empty(),
    }
}

fn relative_path() -> impl Strategy<Value = String> {
    let parts = vec(select(&["a", "a", "b", "f", "l", "m", "new", "..", ".", ""]), 1..5);
    parts.prop_map(|parts| format!("./{}", parts.join("/")))
}

/// Folders `a` and `b` in one another, each with a file `f` and links `l` and `m` to the targets.
/// Gives the project, and the top folder, which lies deep in it.
fn maze(targets: &[(String, bool)]) -> (Project, PathBuf) {
    let project = Project::with(&[]);
    let top = project.path("1/2/3/4/5/6/7/8");
    let folders = ["", "a", "b", "a/a", "a/b"].map(|folder| top.join(folder));
    for (folder, targets) in folders.iter().zip(targets.chunks(2)) {
        fs::create_dir_all(folder).unwrap();
        fs::write(folder.join("f"), "").unwrap();
        for (name, (target, is_absolute)) in ["l", "m"].iter().zip(targets) {
            symlink(if *is_absolute { top.join(target) } else { target.into() }, folder.join(name)).unwrap();
        }
    }
    (project, top)
}

fn targets() -> impl Strategy<Value = Vec<(String, bool)>> {
    vec((relative_path(), any::<bool>()), 10)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn quoting_and_splitting_undo_each_other(words in vec("[a ä'\"\\\\\t]{1,6}", 0..5), style in 0..3) {
        let quote = |word: &String| match style {
            0 => word.chars().flat_map(|c| ['\\', c]).collect(),
            1 => format!("'{}'", word.replace('\'', r"'\''")),
            _ => format!("\"{}\"", word.replace('\\', r"\\").replace('"', "\\\"")),
        };
        prop_assert_eq!(split_quoted(&words.iter().map(quote).collect::<Vec<_>>().join("  ")), words);
    }

    #[test]
    fn both_splits_agree_where_nothing_is_quoted(line in "[ab/ -]{0,20}") {
        prop_assert_eq!(split_quoted(&line), split_as_jdk(&line));
    }

    #[test]
    fn a_rule_matches_as_wildcards_do(mut rule in vec("[ab*]", 1..4), is_open: bool, words in vec("[ab*]", 1..5)) {
        rule.extend(is_open.then(|| "**".to_owned()));
        let policy = Project::with(&[]).policy(&json!({"commands": {"allow": [rule]}}).to_string());
        prop_assert_eq!(runs(&policy, &words), matches(&rule, &words));
        if matches(&rule, &words) {
            prop_assert!((1..=words.len()).all(|length| allows(&policy, &words[..length], None)));
        }
    }

    #[test]
    fn a_rule_of_any_words_allows_those_words(words in vec("[ -~ä]{0,8}", 0..4)) {
        prop_assume!(!words.contains(&"**".to_owned()));
        let words = [vec!["echo".to_owned()], words].concat();
        let policy = Project::with(&[]).policy(&json!({"commands": {"allow": [words]}}).to_string());
        prop_assert!(runs(&policy, &words));
    }

    #[test]
    fn the_path_tolerance_lets_no_shell_syntax_in(before in "[a/.]{0,4}", syntax in "[ ;&|$`<>(){}*?~!#='\"\n\t]", after in "[a/.]{0,4}") {
        let policy = Project::with(&[]).policy(
            "{aopMode: ASPECTJ, restrictedPackage: a, commandsAllowedToBeExecuted: sh, argumentsAllowedToBePassed: true}",
        );
        let [plain, mixed] = ["", &syntax].map(|middle| ["sh".to_owned(), format!("{before}{middle}{after}/true")]);
        prop_assert!(runs(&policy, &plain) && !runs(&policy, &mixed));
    }

    #[test]
    fn a_path_resolves_as_in_the_kernel(targets in targets(), spellings in vec(relative_path(), 30)) {
        let (project, top) = maze(&targets);
        let identity = |path: &Path| fs::symlink_metadata(path).map(|it| (it.dev(), it.ino())).ok();
        for path in spellings.iter().map(|spelling| top.join(spelling)) {
            let real = paths::resolve(&path).map(|resolved| resolved.real);
            if identity(&path).is_some() {
                prop_assert_eq!(identity(&paths::resolve_parent(&path).unwrap().real), identity(&path));
            }
            let may_create = real.as_ref().is_some_and(|real| real.starts_with(&project.site.project_root));
            if let Ok(file) = File::open(&path).or_else(|error| if may_create { File::create(&path) } else { Err(error) }) {
                let opened = fs::read_link(format!("/proc/self/fd/{}", file.as_raw_fd()));
                prop_assert_eq!(real, opened.ok());
            }
        }
    }

    #[test]
    fn no_spelling_reads_outside_a_grant(targets in targets(), spellings in vec(relative_path(), 30)) {
        let (project, top) = maze(&targets);
        let (granted, denied) = (top.join("a"), top.join("a/b"));
        let policy = project.policy(&json!({"files": {"read": granted, "deny": denied}}).to_string());
        for path in spellings.iter().map(|spelling| top.join(spelling)) {
            let Ok(real) = path.canonicalize() else { continue };
            let is_allowed = |path: &Path| policy.decide(&Request::File(FileAccess::new(Operation::Read, path)), look_up::never).is_allowed();
            let is_in_reach = real.starts_with(&granted) && !real.starts_with(&denied);
            prop_assert_eq!(is_allowed(&real), is_in_reach);
            prop_assert!(is_in_reach || !is_allowed(&path));
        }
    }

    #[test]
    fn the_verdict_as_spelled_is_the_verdict_where_no_link_is(targets in targets(), spellings in vec(relative_path(), 30)) {
        let (project, top) = maze(&targets);
        let policy = project.policy(&json!({"files": {"read": top.join("a"), "deny": top.join("a/b")}}).to_string());
        for spelling in spellings.iter().map(|spelling| &spelling["./".len()..]) {
            let path = top.join(spelling);
            let access = FileAccess::new(Operation::Read, &path);
            let as_spelled = policy.decide_as_spelled(None, &access).map(|verdict| verdict.is_allowed());
            if spelling.split('/').any(|part| ["", ".", ".."].contains(&part)) {
                prop_assert!(as_spelled.is_none() || spelling.starts_with('/'));
            } else if !path.ancestors().any(Path::is_symlink) {
                prop_assert_eq!(as_spelled, Some(policy.decide(&Request::File(access), look_up::never).is_allowed()));
            }
        }
    }

    #[test]
    fn covering_is_by_whole_names(folder in "(/[ab]{1,2}){0,3}", path in "(/[ab]{1,2}){1,4}") {
        let folder = Path::new("/").join(folder);
        prop_assert_eq!(paths::below(&folder, Path::new(&path)), Path::new(&path).strip_prefix(&folder).ok());
    }

    #[test]
    fn a_damaged_policy_gives_a_harmless_error(at in 0..ARES2.len(), damage in "[]\\[{}:,&*!|>'\"#\n\r\t ä\u{1b}\u{202e}-]{1,4}") {
        let text = format!("{}{damage}{}", &ARES2[..at], &ARES2[at..]);
        if let Err(error) = Policy::parse(&text, Path::new("p"), Project::with(&[]).site) {
            let error = error.to_string();
            prop_assert!(error.contains('^') && error.split('\n').all(|line| printable(line) == line), "{}", error);
        }
    }
}
