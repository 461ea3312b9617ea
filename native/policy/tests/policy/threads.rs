//! Who may start threads, and how many.

use ares_policy::Reason::{NoRule, NotPermitted};
use ares_policy::Request;
use ares_policy::look_up;
use ares_policy::rules::threads::{LAMBDA, Tally, ThreadStart};

use crate::project::{Judge, ares2};

fn start(starter: &str, alive: u32) -> Request {
    Request::Thread(ThreadStart {
        starter: starter.into(),
        tally: Tally { alive, ..Tally::default() },
        ..ThreadStart::default()
    })
}

fn native(section: &str) -> Judge {
    Judge::new(&[], &format!("threads: {{{section}}}"))
}

/// Tries the tasks in turn, and gives `+` for each that starts and `-` for each that does not.
/// A task is its class and that class's supertypes, or `worker`.
fn starts(quotas: &[(u32, &str)], tasks: &[&str]) -> String {
    let entry = |(count, class): &(u32, &str)| {
        format!("{{createTheFollowingNumberOfThreads: {count}, ofThisClass: '{class}'}}")
    };
    let policy = Judge::new(&[], &ares2("Creations", &quotas.iter().map(entry).collect::<Vec<_>>().join(", "))).policy;
    let mut tally = Tally::default();
    let attempt = |task: &&str| {
        let classes = task.split(' ').map(Into::into).collect();
        let start = ThreadStart {
            task: classes,
            is_worker: *task == "worker",
            tally: tally.clone(),
            starter: "A".into(),
            is_service: false,
        };
        if !policy.decide(&Request::Thread(start.clone()), look_up::never).is_allowed() {
            return '-';
        }
        tally = policy.threads.rules().unwrap().charge(&start);
        '+'
    };
    tasks.iter().map(attempt).collect()
}

#[test]
fn max_counts_the_living() {
    native("max: 2").allows(start("A", 1));
    assert_eq!(native("max: 2").denies(start("A", 2)), NotPermitted);
    assert_eq!(native("").denies(start("A", 0)), NoRule);
}

#[test]
fn allow_and_deny_name_the_starter() {
    let it = native("allow: 'pool.*', deny: pool.Legacy");
    it.allows(start("pool.Modern", 1000));
    it.allows(start("pool.LegacyTwin", 0));
    it.denies(start("pool.Legacy", 0));
    it.denies(start("pool.Legacy$1", 0));
    it.denies(start("other.Modern", 0));
    native("max: 1, allow: A").denies(start("A", 1));
}

#[test]
fn a_task_draws_on_the_first_quota_that_names_it() {
    assert_eq!(starts(&[], &["A"]), "-");
    assert_eq!(starts(&[(2, "A")], &["B", "A", "Sub A", "A"]), "-++-");
    assert_eq!(starts(&[(1, "A"), (5, "A"), (5, "*")], &["A", "A", "B"]), "+-+");
    assert_eq!(starts(&[(5, "*"), (1, "*")], &["A", "B"]), "+-");
    assert_eq!(starts(&[(1, "java.lang.Runnable")], &[LAMBDA]), "-");
    assert_eq!(starts(&[(1, LAMBDA), (1, "*")], &[LAMBDA, LAMBDA]), "+-");
}

#[test]
fn unlike_ares_a_pools_workers_draw_on_the_sum() {
    let quotas = [(1, "A"), (2, "<implicit-thread-op:parallel>")];
    assert_eq!(starts(&quotas, &["worker", "worker", "worker", "worker", "A"]), "+++--");
    assert_eq!(starts(&quotas, &["A", "worker", "worker", "worker"]), "+++-");
}

#[test]
fn the_jdks_service_threads_need_no_rule_and_have_a_bound() {
    let may_start = |policy, alive| {
        let start =
            ThreadStart { is_service: true, tally: Tally { alive, ..Tally::default() }, ..ThreadStart::default() };
        Judge::new(&[], policy).policy.decide(&Request::Thread(start), look_up::never).is_allowed()
    };
    assert_eq!([511, 512].map(|alive| may_start("threads: deny", alive)), [true, false]);
    assert_eq!([599, 600].map(|alive| may_start("threads: {max: 600}", alive)), [true, false]);
    assert!(may_start("threads: allow", 5000));
}
