//! Several sandboxes in one policy, and libraries.

use ares_policy::rules::files::Operation::{Delete, MoveTo, Read, Write};
use ares_policy::rules::jvm_settings::Setting;
use ares_policy::rules::network::Use::Connect;
use ares_policy::{Policy, Request};

use crate::network::to;
use crate::project::Judge;

const FILES: &[&str] = &["plugins/a.jar", "plugins/b.jar", "target/classes/A.class", "shared/x", "own/x"];

const POLICY: &str = "
exit: allow
files: {read: [shared]}
sandboxes:
  a:
    locations: [plugins/a.jar]
    files: {read: [shared], write: [.]}
    network: {connect: ['192.0.2.1:80']}
    jvm-settings: [user.timezone, 'kafka.*']
  rest:
    locations: ['plugins/*.jar']
    files: {read: [shared, own]}
  scripts:
libraries:
  - packages: [org.library]
    files: {write: [logs]}
";

fn sandbox(name: &str) -> Judge {
    Judge::new(FILES, POLICY).in_sandbox(name)
}

fn property(name: &str) -> Request {
    Request::Setting(Setting::Property(name.into()))
}

#[test]
fn nothing_is_inherited() {
    sandbox("default").allows(Request::Exit(Some(0)));
    sandbox("a").denies(Request::Exit(Some(0)));
    sandbox("a").allows(to(Connect, "192.0.2.1:80"));
    sandbox("rest").denies(to(Connect, "192.0.2.1:80"));
    sandbox("scripts").denies((Read, "shared/x"));
}

#[test]
fn they_match_in_order_and_the_default_one_has_no_main_output() {
    let policy = Judge::new(FILES, POLICY).policy;
    assert_eq!(Vec::from_iter(policy.sandboxes().map(|it| &*it.name)), ["a", "rest", "scripts", "default"]);
    assert_eq!(policy.supervision.locations, []);
}

#[test]
fn a_plugin_reads_its_own_jar_alone_and_changes_none() {
    for (name, own, other) in [("a", "plugins/a.jar", "plugins/b.jar"), ("rest", "plugins/b.jar", "plugins/a.jar")] {
        sandbox(name).allows((Read, own));
        sandbox(name).denies((Read, other));
    }
    let it = sandbox("a");
    it.allows((Write, "own/x"));
    it.denies((Write, "plugins/b.jar"));
    it.denies((Write, "plugins/new.jar"));
    it.denies((Delete, "plugins/b.jar"));
    it.denies((MoveTo("elsewhere".into()), "plugins"));
}

#[test]
fn the_jvms_settings_need_a_rule_unless_a_test_puts_them_back() {
    let other = || Request::Setting(Setting::Other("java.lang.System.setOut".into()));
    sandbox("default").denies(other());
    sandbox("default").allows(Request::Setting(Setting::PutBack));
    sandbox("rest").denies(Request::Setting(Setting::PutBack));
    sandbox("rest").denies(property("user.timezone"));
    let it = sandbox("a");
    it.allows(property("user.timezone"));
    it.allows(property("kafka.a"));
    it.denies(property("user.timezones"));
    it.denies(other());
    Judge::new(&[], "jvm-settings: DENY").denies(other());
}

#[test]
fn a_library_has_only_what_its_entry_names() {
    let it = Judge::new(FILES, POLICY);
    let library = it.policy.libraries[0].clone();
    assert!(library.has("org.library.inner.A") && !library.has("org.libraryish.A"));
    let it = Judge { policy: library.rules, ..it };
    it.allows((Write, "logs/a"));
    it.denies(property("a"));
    it.denies(Request::Variable("A".into()));
    it.denies((Read, "plugins/a.jar"));
}

#[test]
fn the_common_rules_permit_only_what_all_do() {
    let it = Judge::new(FILES, POLICY);
    let [a, rest, _] = &it.policy.named[..] else { panic!() };
    let policy = Policy::common_to(&[&it.policy, a, rest]).unwrap();
    let it = Judge { policy, ..it };
    it.allows((Read, "shared/x"));
    it.denies((Read, "own/x"));
    it.denies((Read, "plugins/a.jar"));
    it.denies(Request::Exit(Some(0)));
}

#[test]
fn a_location_around_the_project_gets_no_code_from_another_sandbox() {
    let policy = "sandboxes: {a: {locations: [plugins/a.jar], files: {write: [out]}}, rest: {locations: [.]}}";
    let it = Judge::new(FILES, policy).in_sandbox("a");
    it.allows((Write, "out/a.txt"));
    it.denies((Write, "out/a.jar"));
    it.denies((Write, "out/A.class"));
}
