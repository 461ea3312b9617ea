//! Which variables a policy lets be seen.

use ares_policy::Request;
use ares_policy::rules::files::Operation::Read;

use crate::project::{ARES2, Judge};

fn variable(name: &str) -> Request {
    Request::Variable(name.into())
}

#[test]
fn a_name_matches_exactly_but_for_its_stars() {
    let it = Judge::new(&[], "environment: {read: [LANG, 'APP_*', '*_HOME']}");
    for name in ["LANG", "APP_", "APP_A/B", "JAVA_HOME"] {
        it.allows(variable(name));
    }
    for name in ["lang", "LANGUAGE", "MY_APP_A", "HOME", ""] {
        it.denies(variable(name));
    }
}

#[test]
fn the_section_is_off_only_when_it_is_allowed() {
    for policy in ["environment: allow", "environment: {read: '*'}"] {
        Judge::new(&[], policy).allows(variable("SECRET"));
    }
    let sandbox = Judge::new(&[], "{environment: allow, sandboxes: {a: {}}}").in_sandbox("a");
    for silent in [Judge::new(&[], ""), Judge::new(&[], ARES2), sandbox] {
        silent.denies(variable("SECRET"));
        silent.allows(variable("LC_ALL"));
        silent.denies(Request::Property("grader.token".into()));
        silent.allows(Request::Property("user.language".into()));
    }
    for policy in ["environment:", "environment: Deny", "environment: {}", "environment: {read: }"] {
        Judge::new(&[], policy).denies(variable("SECRET"));
    }
}

#[test]
fn the_kernels_list_is_closed_with_it() {
    for files in ["files: allow", "files: {read: [/proc]}"] {
        Judge::new(&[], &format!("{files}\nenvironment: allow")).allows((Read, "/proc/self/environ"));
        Judge::new(&[], &format!("{files}\nproperties: allow")).allows((Read, "/proc/self/cmdline"));
        let it = Judge::new(&[], files);
        it.denies((Read, "/proc/self/environ"));
        it.denies((Read, "/proc/self/cmdline"));
        it.allows((Read, "/proc/self/status"));
    }
}
