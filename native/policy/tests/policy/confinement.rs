//! What the kernel is told to hold a child to.

use std::path::Path;

use ares_policy::Policy;
use ares_policy::confinement::{Access, Confine, Plan, Sockets};
use ares_policy::look_up;
use ares_policy::rules::commands::{Command, Launch};
use ares_policy::rules::files::{FileAccess, Operation};
use ares_policy::rules::network::{Endpoint, NetworkAccess, Use};
use ares_policy::{Request, paths};
use proptest::prelude::*;

use crate::project::Project;

/// The plan's rules within the project, as `ACCESS path`, in order.
fn rules(project: &Project, plan: &Plan) -> String {
    let shown = plan.files.iter().flatten().filter_map(|rule| {
        let path = paths::below(&project.site.project_root, &rule.path)?.display();
        Some(format!("{:?} ./{path}", rule.access))
    });
    let mut shown: Vec<_> = shown.collect();
    shown.sort();
    shown.dedup();
    shown.join(", ")
}

fn plan(project: &Project, policy: &str) -> Plan {
    project.policy(policy).plan(None, None).unwrap()
}

fn files(entries: &[&str], policy: &str) -> String {
    let project = Project::with(entries);
    rules(&project, &plan(&project, policy))
}

fn differences(entries: &[&str], policy: &str) -> Vec<String> {
    let project = Project::with(entries);
    let show = |path: &Path| format!("./{}", paths::below(&project.site.project_root, path).unwrap().display());
    let plan = plan(&project, policy);
    plan.differences.iter().map(|it| it.explain(show)).collect()
}

fn sockets(network: &str) -> Sockets {
    plan(&Project::with(&["run/"]), &format!("network: {network}")).sockets.unwrap()
}

fn connects(sockets: &Sockets, peer: &str) -> bool {
    let peer = Endpoint::Inet { address: peer.parse().unwrap(), names: Vec::new() };
    sockets.permits(&NetworkAccess::Endpoint(Use::Connect, peer))
}

#[test]
fn the_key_is_on_when_left_out_and_counts_wherever_a_command_is_allowed() {
    let project = Project::with(&[]);
    let of = |text: &str| project.policy(text).strictest_confine();
    for off in ["", "commands: allow", "commands: {confine: true}", "commands: {allow: ls, confine: False}"] {
        assert_eq!(of(off), Confine::Off, "{off}");
    }
    for on in ["commands: {allow: ls}", "commands: {allow: ls, confine: TRUE}", "commands: {allow: [['${run.x}']]}"] {
        assert_eq!(of(on), Confine::On, "{on}");
    }
    assert_eq!(of("sandboxes: {a: {commands: {allow: ls, confine: best-effort}}, b: {}}"), Confine::BestEffort);
    assert_eq!(of("libraries: [{packages: [a], commands: {allow: ls}}]"), Confine::On);
    assert_eq!(of("commands: {confine: false}\nsandboxes: {a: {commands: {allow: ls}}}"), Confine::On);
    assert_eq!(of("{commandsAllowedToBeExecuted: [ls], argumentsAllowedToBePassed: [[]]}"), Confine::Off);
    for wrong in ["yes", "[true]", "best_effort", "", "1"] {
        let error = project.error(&format!("commands:\n  confine: {wrong}"));
        assert!(error.contains("policy.yaml:2:"), "{error}");
    }
}

#[test]
fn grants_are_whole_folders_present_matches_and_never_links() {
    let entries = ["data/a", "out/", "t/a.csv", "t/b.txt", "t/x/c.csv", "t/link.csv -> ../secret", "secret"];
    assert_eq!(
        files(&entries, "files: {read: [data, 't/**/*.csv', missing], write: [out]}"),
        "Read ./data, Read ./out, Read ./t/a.csv, Read ./t/x/c.csv, Write ./out"
    );
    let open = plan(&Project::with(&[]), "{files: allow, network: allow}");
    assert_eq!(open, Plan::default());
}

#[test]
fn a_folder_with_something_denied_in_it_is_spelled_out() {
    let entries = ["d/a", "d/key", "d/sub/b", "d/sub/key", "d/link -> key"];
    let with = |deny: &str| files(&entries, &format!("files: {{read: [d], deny: ['{deny}']}}"));
    assert_eq!(with("d/key"), "List ./d, Read ./d/a, Read ./d/sub");
    assert_eq!(with("d/sub"), "Read ./d/a, Read ./d/key");
    assert_eq!(with("d/later"), "List ./d, Read ./d/a, Read ./d/key, Read ./d/sub");
    assert_eq!(with("d/k*"), "List ./d, Read ./d/a, Read ./d/sub");
    assert_eq!(with("d/*/key"), "List ./d, List ./d/sub, Read ./d/a, Read ./d/key, Read ./d/sub/b");
    assert_eq!(with("**/key"), "List ./d, List ./d/sub, Read ./d/a, Read ./d/sub/b");
    assert_eq!(with("other/*"), "Read ./d");
    assert_eq!(with("."), "");
}

#[test]
fn the_tests_and_their_reports_are_reached_only_by_name() {
    let project =
        Project::with(&["pom.xml", "policy.yaml", "src/test/T.java", "target/tests/T.class", "target/classes/"]);
    project.site.class_path().extend(&["target/tests", "target/classes"].map(|it| project.path(it)));
    project.site.protected().extend(&[project.path("policy.yaml")]);
    let with = |files: &str| rules(&project, &plan(&project, &format!("files: {files}")));
    assert_eq!(with("{write: [.]}"), "Read ./pom.xml, Read ./target/classes, Write ./pom.xml");
    assert_eq!(
        with("{read: [src/test, target/tests, policy.yaml]}"),
        "Read ./src/test, Read ./target/classes, Read ./target/tests"
    );
}

#[test]
fn no_child_writes_where_a_trusted_loader_looks() {
    let project = Project::with(&["out/"]);
    project.site.class_path().extend(std::slice::from_ref(&project.site.project_root));
    let may_write = |supervise: &str| {
        plan(&project, &format!("{{supervise: {supervise}, files: {{write: [out]}}}}"))
            .permits(Access::Write, &project.path("out"))
    };
    assert!(may_write("{locations: [.]}"));
    assert!(!may_write("{locations: [.], except: [out.Test]}") && !may_write("{packages: [de]}"));
}

#[test]
fn another_sandboxs_code_is_out_of_reach() {
    let project = Project::with(&["p/a.jar", "p/b.jar", "p/c.jar", "p/notes"]);
    let policy = project.policy(
        "sandboxes:\n  a: {locations: [p/a.jar], files: {read: [p]}}\n  \
         rest: {locations: ['p/*.jar'], separate: true, files: {write: [p]}}",
    );
    let of = |sandbox: &Policy, own: Option<&Path>| rules(&project, &sandbox.plan(own, None).unwrap());
    assert_eq!(of(&policy.named[0], None), "List ./p, Read ./p/a.jar, Read ./p/notes");
    let own = project.path("p/b.jar");
    assert_eq!(of(&policy.named[1], Some(&own)), "List ./p, Read ./p/b.jar, Read ./p/notes, Write ./p/notes");
}

#[test]
fn the_systems_part_has_no_secret_and_yields_to_deny() {
    let project = Project::with(&[]);
    let reads = |plan: &Plan, path: &str| plan.permits(Access::Read, &project.site.real_path(path));
    let (bare, denying) = (plan(&project, ""), plan(&project, "files: {deny: [/etc/passwd, /bin/cat]}"));
    assert!(["/bin/sh", "/bin/cat", "/etc/passwd", "/proc/cpuinfo", "/dev/null"].iter().all(|it| reads(&bare, it)));
    assert!(
        !["/etc/shadow", "/etc/ssl/private", "/usr/src", "/tmp", "/root", "/dev/tty"].iter().any(|it| reads(&bare, it))
    );
    assert!(reads(&denying, "/bin/sh") && !reads(&denying, "/bin/cat") && !reads(&denying, "/etc/passwd"));
    let all = plan(&project, "files: {write: [/]}");
    assert!(!all.permits(Access::Write, Path::new("/proc/sys")) && !all.permits(Access::Write, Path::new("/sys")));
}

#[test]
fn only_a_program_that_a_rule_names_is_readable_for_that() {
    let project = Project::with(&["bin/tool"]);
    let command = Command { words: vec!["bin/tool".to_owned()], launch: Some(Launch::default()) };
    let with = |policy: &str| rules(&project, &project.policy(policy).plan(None, Some(&command)).unwrap());
    assert_eq!(with("commands: {allow: [[bin/tool]]}"), "Read ./bin/tool");
    assert_eq!(with("commands: {allow: [['*']], executables: [bin]}"), "Read ./bin/tool");
    assert_eq!(with("commands: {allow: [['*']]}"), "");
    assert_eq!(with("{commands: {allow: [[bin/tool]]}, files: {deny: [bin]}}"), "");
}

#[test]
fn a_file_that_a_literal_word_names_is_readable() {
    let project = Project::with(&["check.py", "src/test/t.py", "d/a", "d/link -> a", "out/link -> ../d/a", "out/x"]);
    let with = |rule: &str, more: &str, words: &str, directory: &str| {
        let launch = Some(Launch { directory: Some(directory.into()), ..Launch::default() });
        let command = Command { words: words.split(' ').map(str::to_owned).collect(), launch };
        let policy = project.policy(&format!("commands: {{allow: [{rule}, [cat, d/a]]}}\n{more}"));
        rules(&project, &policy.plan(None, Some(&command)).unwrap())
    };
    assert_eq!(with("[sh, check.py, '*']", "", "sh ./check.py d/a", "."), "Read ./check.py");
    assert_eq!(
        with("[sh, src/test/t.py, d/link]", "", "sh src/test/t.py d/link", "."),
        "Read ./d/a, Read ./src/test/t.py"
    );
    assert_eq!(with("[sh, check.py]", "files: {deny: [check.py]}", "sh check.py", "."), "");
    assert_eq!(with("[ls, d]", "", "ls d", "."), "");
    assert_eq!(with("[sh, a]", "", "sh a", "d"), "");
    assert_eq!(with("[sh, out/link]", "files: {write: [out]}", "sh out/link", "."), "Read ./out, Write ./out");
}

#[test]
fn a_runs_values_are_translated() {
    let project = Project::with(&["jobs/1/", "jobs/2/"]);
    let policy = project.policy("{files: {write: ['jobs/${run.id}']}, network: {connect: ['*:${run.id}']}}");
    assert_eq!(rules(&project, &policy.plan(None, None).unwrap()), "");
    let plan = policy.with_values(&[("id".to_owned(), "2".to_owned())]).unwrap().plan(None, None).unwrap();
    assert_eq!(rules(&project, &plan), "Read ./jobs/2, Write ./jobs/2");
    assert_eq!(
        ["127.0.0.1:1", "127.0.0.1:2"].map(|peer| connects(plan.sockets.as_ref().unwrap(), peer)),
        [false, true]
    );
}

#[test]
fn a_child_gets_the_hosts_and_ports_that_the_rules_name() {
    let some = sockets("{connect: ['10.0.0.0/8:3-6'], deny: ['10.0.0.1:4']}");
    let peers = ["10.0.0.1:3", "10.0.0.2:4", "10.0.0.1:4", "11.0.0.1:3", "10.0.0.1:7"];
    assert_eq!(peers.map(|peer| connects(&some, peer)), [true, true, false, false, false]);
    assert!(some.has_tcp() && !sockets("deny").has_tcp());
    let unix = sockets("{connect: ['unix:/a', 'unix:/b'], listen: ['unix:run', 'unix:/c.sock'], deny: ['unix:/b/x']}");
    assert!(unix.unix_connect == [Path::new("/a")] && unix.unix_listen.len() == 1 && !unix.has_tcp());
}

#[test]
fn each_rule_that_is_held_otherwise_is_named() {
    assert_eq!(differences(&["data/", "out/"], "files: {read: [data], write: [out], deny: [secret]}"), [""; 0]);
    let policy = "
files: {read: [data, 'tables/*.csv', later, docs], write: [out, log.txt], deny: [data/hidden, 'out/*.key', docs/a]}
network:
  connect: ['example.org:443', '*:8000-8010', 'unix:/a.sock']
  listen: ['localhost:9000', 'unix:/b.sock']
  deny: ['10.0.0.1:8005', '*:8006', '10.0.0.1:22']";
    insta::assert_snapshot!(differences(&["data/hidden/", "docs/a", "out/", "log.txt"], policy).join("\n"));
}

const TREE: &[&str] = &["a/x", "a/y.k", "a/b/x", "a/b/y.k", "a/b/c/x", "d/x", "x"];
const LATER: &[&str] = &["new", "a/new", "a/new.k", "a/b/new.k", "a/b/c/new/x", "d/b/x"];

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_child_gets_each_present_file_that_supervised_code_gets_and_never_more(
        [read, write, deny] in prop::array::uniform3(prop::sample::subsequence(
            &[".", "a", "a/b", "a/x", "a/new", "*/x", "**/*.k", "a/*", "*/b", "a/**/x", "d"][..], 0..3,
        )),
    ) {
        let project = Project::with(TREE);
        let policy = project.policy(&format!("files: {{read: {read:?}, write: {write:?}, deny: {deny:?}}}"));
        let plan = policy.plan(None, None).unwrap();
        for (access, operation) in [(Access::Read, Operation::Read), (Access::Write, Operation::Write)] {
            for name in TREE.iter().chain(LATER) {
                let request = Request::File(FileAccess::new(operation.clone(), project.path(name)));
                let (own, childs) =
                    (policy.decide(&request, look_up::never).is_allowed(), plan.permits(access, &project.path(name)));
                prop_assert!(childs == own || (own && LATER.contains(name)), "{access:?} {name}: {own}, {childs}");
            }
        }
    }
}
