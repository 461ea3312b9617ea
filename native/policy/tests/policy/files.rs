//! Which files a policy lets be read and changed.

use ares_policy::Reason::{NoRule, NotPermitted};
use ares_policy::Request;
use ares_policy::rules::files::FileAccess;
use ares_policy::rules::files::Operation::{
    self, Create, CreateSpecial, CreateTemporary, Delete, LinkAs, MoveTo, Read, Replace, SetAttributes, Write,
};
use ares_policy::rules::temporary::Owner;

use crate::project::{Ask, Judge, Project, ares2};

const FILES: &[&str] = &[
    "data/in.txt",
    "data/answers.txt",
    "data/away -> ../secret/key",
    "data/hint -> answers.txt",
    "data2/in.txt",
    "out/old.txt",
    "out/dangling -> ../secret/new",
    "out/door -> ../secret/inner",
    "out/loop -> loop",
    "out/plain/a",
    "out/linked/l -> /",
    "out/kept/private/a",
    "secret/key",
    "secret/inner/",
    "shortcut -> data",
    "target/classes/A.class",
    "target/test-classes/ATest.class",
    "../jdk/lib/tzdb.dat",
];

impl Ask for (Operation, &str) {
    fn at(self, project: &Project) -> Request {
        let operation = match self.0 {
            MoveTo(name) => MoveTo(project.site.project_root.join(name)),
            LinkAs(name) => LinkAs(project.site.project_root.join(name)),
            other => other,
        };
        Request::File(FileAccess::new(operation, project.path(self.1)))
    }
}

fn judge(policy: &str) -> Judge {
    let it = Judge::new(FILES, policy);
    it.project.site.class_path().extend(&["target/classes", "target/test-classes"].map(|entry| it.project.path(entry)));
    it.project.site.protected().extend(&[it.project.path("conf/policy.yaml")]);
    it
}

fn usual() -> Judge {
    judge("files: {read: data, write: out, deny: [data/answers.txt, out/kept/private]}")
}

/// An Ares 2 policy with the named flags set on `path`.
fn with_flags(path: &str, flags: &str) -> Judge {
    let all =
        ["read", "overwrite", "create", "execute", "delete"].map(|it| format!("{it}AllFiles: {}", flags.contains(it)));
    judge(&ares2("Interactions", &format!("{{onThisPathAndAllPathsBelow: '{path}', {}}}", all.join(", "))))
}

#[test]
fn a_grant_covers_a_folder_and_no_more() {
    let it = usual();
    it.allows((Read, "data"));
    it.allows((Read, "data/in.txt"));
    it.allows((Read, "data//./missing/deeper"));
    it.allows((Read, "out/old.txt"));
    it.allows((Write, "out/new.txt"));
    it.allows((Create, "out/folder"));
    it.allows((Delete, "out/old.txt"));
    it.denies((Read, "data2/in.txt"));
    it.denies((Read, "data/../secret/key"));
    it.denies((Read, "."));
    it.denies((Write, "data/in.txt"));
    it.denies((SetAttributes, "data/in.txt"));
    it.denies((Delete, "data/in.txt"));
    it.denies(Request::File(FileAccess { operation: Read, path: None }));
}

#[test]
fn the_reason_depends_on_the_rules_for_that_action() {
    assert_eq!(judge("files: {read: data}").denies((Read, "secret/key")), NotPermitted);
    assert_eq!(judge("files: {read: data}").denies((Write, "secret/key")), NoRule);
}

#[test]
fn the_file_that_the_kernel_reaches_is_judged() {
    let it = usual();
    it.allows((Read, "shortcut/in.txt"));
    it.allows((Delete, "out/door"));
    it.denies((Read, "data/away"));
    it.denies((Write, "out/dangling"));
    it.denies((Read, "out/door/../key"));
    it.denies((Delete, "out/door/"));
    it.denies((Read, "out/loop"));
    it.denies((Read, &*format!("data/{}", "a/".repeat(3000))));
    it.denies((Read, &*format!("/proc/self/root{}", it.project.path("data/in.txt").display())));
}

#[test]
fn deny_beats_every_grant() {
    let it = usual();
    it.denies((Read, "data/answers.txt"));
    it.denies((Read, "data/hint"));
    it.denies((Read, "shortcut/answers.txt"));
    it.denies((Write, "out/kept/private/b"));
    it.denies((MoveTo("out/moved".into()), "out/kept"));
    it.denies((Replace, "out/kept"));
    judge("files: {deny: target/classes}").denies((Read, "target/classes/A.class"));
}

#[test]
fn a_new_name_brings_nothing_into_reach() {
    let it = usual();
    it.allows((MoveTo("out/moved".into()), "out/plain"));
    it.allows((LinkAs("out/twin".into()), "out/old.txt"));
    it.denies((MoveTo("out/moved".into()), "secret/key"));
    it.denies((LinkAs("out/twin".into()), "data/in.txt"));
    it.denies((LinkAs("out/twin".into()), "out/door"));
}

#[test]
fn some_files_need_no_rule() {
    let it = judge("");
    it.allows((Read, "target/classes/A.class"));
    it.allows((Read, "../jdk/lib/tzdb.dat"));
    it.allows((Read, "/dev/urandom"));
    it.allows((Write, "/dev/null"));
    it.allows((Create, "data"));
    it.denies((Read, "../jdk/../project/secret/key"));
    it.denies((Read, "target/test-classes/ATest.class"));
    it.denies((Write, "target/classes/A.class"));
    it.denies((Create, "new"));
}

#[test]
fn a_trusted_class_path_folder_is_read_only_by_a_rule_that_names_it() {
    judge("files: {read: .}").denies((Read, "target/test-classes/ATest.class"));
    judge("files: {read: .}").allows((Read, "target/classes/A.class"));
    judge("files: {read: [., target/test-classes]}").allows((Read, "target/test-classes/ATest.class"));
}

#[test]
fn the_tests_sources_and_reports_are_reached_only_by_a_rule_that_names_them() {
    let files = ["pom.xml", "src/main/A.java", "src/test/ATest.java", "test/BTest.java", "test/data/a.txt"];
    let it = Judge::new(&files, "files: {write: [.], read: ['test/data/*']}");
    it.allows((Read, "src/main/A.java"));
    it.allows((Read, "test/data/a.txt"));
    it.allows((Write, "tests.txt"));
    it.denies((Read, "src/test/ATest.java"));
    it.denies((Read, "test"));
    it.denies((Write, "test/data/a.txt"));
    it.denies((Create, "target/surefire-reports/TEST-A.xml"));
    it.denies((MoveTo("moved".into()), "src"));
    it.denies((LinkAs("twin".into()), "test/BTest.java"));
    Judge::new(&files, "files: {read: ['**/*.java']}").denies((Read, "test/BTest.java"));
    Judge::new(&files, "files: {write: [test]}").allows((Write, "test/BTest.java"));
}

/// With the temporary folder `own1` of the top level, `junit2` of a test and `other3` of the sandbox `other`.
fn with_temporary_folders(it: Judge) -> Judge {
    let code = |name: &str| Owner::Code(name.to_owned(), None);
    for (name, owner) in [("own1", code("default")), ("junit2", Owner::Tests), ("other3", code("other"))] {
        it.project.site.temporary.add(it.project.site.temp_dir.join(name), vec![owner]);
    }
    it
}

#[test]
fn temporary_files_need_no_rule_at_the_top_level() {
    for it in [judge(""), judge("files: {read: data}"), with_flags("data", "")].map(with_temporary_folders) {
        it.allows((CreateTemporary, "../tmp/new4"));
        it.allows((Write, "../tmp/own1/a"));
        it.allows((Read, "../tmp/junit2/a/b"));
        it.allows((Delete, "../tmp/own1"));
        it.denies((CreateTemporary, "out/new4"));
        it.denies((Create, "../tmp/new4"));
        it.denies((Read, "../tmp"));
        it.denies((Read, "../tmp/other3/a"));
        it.denies((CreateSpecial, "../tmp/own1/link"));
    }
}

#[test]
fn a_sandbox_has_temporary_files_only_if_it_says_so_and_a_policy_can_take_them_away() {
    let sandboxes = "sandboxes: {other: {files: {temporary: allow}}, third: {}}";
    let other = with_temporary_folders(judge(sandboxes).in_sandbox("other"));
    other.allows((Write, "../tmp/other3/a"));
    other.denies((Read, "../tmp/own1/a"));
    let closed = ["files: {temporary: deny}", "files: {deny: '${java.io.tmpdir}'}"].map(judge);
    for it in closed.into_iter().chain([judge(sandboxes).in_sandbox("third")]).map(with_temporary_folders) {
        it.denies((CreateTemporary, "../tmp/new4"));
        it.denies((Read, "../tmp/junit2/a"));
    }
}

#[test]
fn a_temporary_name_makes_no_file_readable() {
    let it = with_temporary_folders(with_flags("out", "overwrite delete"));
    it.allows((MoveTo("out/new.txt".into()), "out/old.txt"));
    it.denies((MoveTo("../tmp/own1/a".into()), "out/old.txt"));
    it.denies((LinkAs("../tmp/own1/a".into()), "out/old.txt"));
}

#[test]
fn an_unguarded_section_keeps_nothing() {
    judge("files: allow").allows((Write, "target/classes/A.class"));
}

#[test]
fn ares_2s_flags_are_separate() {
    with_flags("out", "read").allows((Read, "out/old.txt"));
    with_flags("out", "overwrite create delete").denies((Read, "out/old.txt"));
    with_flags("out", "delete").allows((Delete, "out/old.txt"));
    with_flags("out", "read overwrite create").denies((Delete, "out/old.txt"));
    with_flags("*", "read").allows((Read, "/etc/anything"));
}

#[test]
fn unlike_ares_writing_depends_on_whether_the_file_exists() {
    with_flags("out", "overwrite").allows((Write, "out/old.txt"));
    with_flags("out", "overwrite").allows((Write, "out/new.txt"));
    with_flags("out", "overwrite").allows((Create, "out/new"));
    with_flags("out", "create").allows((Write, "out/new.txt"));
    with_flags("out", "create").denies((Write, "out/old.txt"));
}

#[test]
fn a_name_of_ones_own_in_the_temporary_folder_needs_a_grant() {
    with_flags("out", "create").denies((Create, "../tmp/a123.tmp"));
    with_flags("${java.io.tmpdir}", "create").allows((Create, "../tmp/a123.tmp"));
}

#[test]
fn unlike_ares_no_symbolic_link_is_made_or_moved() {
    let it = with_flags("out", "read overwrite create delete");
    it.denies((CreateSpecial, "out/link"));
    it.denies((MoveTo("out/moved".into()), "out/door"));
    it.denies((MoveTo("out/moved".into()), "out/linked"));
    it.denies((Read, "out/door/../../out/old.txt"));
}

#[test]
fn unlike_ares_a_move_needs_delete_on_the_old_name_and_overwrite_on_the_new() {
    with_flags("out", "delete").allows((MoveTo("elsewhere".into()), "out/old.txt"));
    with_flags("out", "overwrite").denies((MoveTo("out/new.txt".into()), "out/old.txt"));
    with_flags("out", "overwrite").allows((Replace, "out/new.txt"));
    with_flags("out", "create delete").denies((Replace, "out/new.txt"));
}

#[test]
fn unlike_ares_some_files_are_out_of_every_grants_reach() {
    let it = with_flags("*", "read overwrite create delete");
    it.allows((Write, "secret/key"));
    it.denies((Write, "conf/policy.yaml"));
    it.denies((MoveTo("moved".into()), "conf"));
    it.denies((Write, "target/classes/B.class"));
    it.denies((Delete, "target/test-classes/ATest.class"));
    it.denies((MoveTo("moved".into()), "target"));
    it.denies((Write, "../jdk/lib/tzdb.dat"));
    it.denies((Read, "target/test-classes/ATest.class"));
    it.denies((Read, "/proc/self/mem"));
    it.denies((Read, "/proc/thread-self/mem"));
}

#[test]
fn unlike_ares_own_resources_are_free_and_of_fetched_jars_those_on_the_class_path() {
    let it = with_flags("data", "");
    let jars = [".m2/repository/a/a.jar", ".gradle/caches/modules-2/a/a.jar", "tests.jar"];
    it.project.site.class_path().extend(&jars.map(|jar| it.project.site.user_home.join(jar)));
    it.allows((Read, "target/classes/words.txt"));
    it.allows((Read, "../home/.m2/repository/a/a.jar"));
    it.allows((Read, "../home/.gradle/caches/modules-2/a/a.jar"));
    it.denies((Read, "../home/.m2/repository/a/solution.jar"));
    it.denies((Read, "../home/.gradle/caches/modules-2/a/solution.jar"));
    it.denies((Read, "../home/tests.jar"));
    it.denies((Read, "../home/.m2/settings.xml"));
}

#[test]
fn a_star_stays_within_a_name_and_two_cross_folders() {
    let it = Judge::new(
        FILES,
        "files: {read: ['data*/in.*', '**/private', 'a[1]?*'], write: ['out/*.txt'], deny: ['data2/*']}",
    );
    it.allows((Read, "data/in.txt"));
    it.allows((Read, "out/kept/private/a"));
    it.allows((Read, "a[1]?.txt"));
    it.allows((Write, "out/new.txt"));
    for path in ["data/answers.txt", "data/deep/in.txt", "data2/in.txt", "a1b.txt", "out/plain/a.txt"] {
        it.denies((Read, path));
    }
    it.denies((Replace, "out/old.csv"));
}

#[test]
fn a_link_does_not_lead_out_of_a_pattern() {
    let it = Judge::new(FILES, "files: {read: ['data/*'], write: ['out/**'], deny: ['**/answers.*']}");
    it.allows((Read, "shortcut/in.txt"));
    for path in ["data/away", "data/hint", "out/door/a"] {
        it.denies((Read, path));
    }
    it.denies((Write, "out/dangling"));
}
