//! The thread guard.

use ares_integration_tests::{Jvm, Route, allowed, denied};

use crate::ares2::Ares2;

/// A route, the first JDK release that has it, and the JDK method that a denial names.
const STARTS: &[(&str, u32, &str)] = &[
    ("task", 17, "java.lang.Thread.start()"),
    ("lambda", 17, "java.lang.Thread.start()"),
    ("subclass", 17, "java.lang.Thread.start()"),
    ("byReflection", 17, "java.lang.Thread.start()"),
    ("fromTheCommonPool", 17, "java.lang.Thread.start()"),
    ("underASharedName", 17, "java.lang.Thread.start()"),
    ("asAWorkerOfTheCommonPool", 17, "java.lang.Thread.start()"),
    ("fixedPool", 17, "java.util.concurrent.ThreadPoolExecutor.execute(java.lang.Runnable)"),
    ("cachedPool", 17, "java.util.concurrent.ThreadPoolExecutor.execute(java.lang.Runnable)"),
    ("forkJoinPool", 17, "java.util.concurrent.ForkJoinPool.execute(java.lang.Runnable)"),
    ("scheduledPool", 17, "java.util.concurrent.ScheduledThreadPoolExecutor.schedule("),
    ("timer", 17, "java.util.Timer.<init>()"),
    ("throughACleaner", 17, "java.lang.ref.Cleaner.create(java.util.concurrent.ThreadFactory)"),
    ("de.student.NewerStarts.platformBuilder", 21, "start(java.lang.Runnable)"),
    ("de.student.NewerStarts.virtualBuilder", 21, "start(java.lang.Runnable)"),
    ("de.student.NewerStarts.startVirtualThread", 21, "java.lang.Thread.startVirtualThread(java.lang.Runnable)"),
    ("de.student.NewerStarts.unstartedVirtual", 21, "java.lang.Thread.start()"),
    ("de.student.NewerStarts.virtualPerTask", 21, "execute(java.lang.Runnable)"),
];

fn each(policy: &str) -> impl Iterator<Item = Jvm> {
    Jvm::each("threads").into_iter().map(move |jvm| jvm.class("de.student.Starts").policy(policy))
}

/// A route whose effect is that it returns exactly `value`.
fn gives(call: &str, value: &'static str) -> Route {
    allowed(call).effect(move |_, outcome| outcome.result.as_deref() == Ok(value))
}

/// Whether each of `calls`, one after the other, got its thread.
fn verdicts(jvm: &Jvm, calls: &[&str]) -> Vec<bool> {
    let run = jvm.run(calls);
    let is_clear = |it: &ares_integration_tests::Outcome| it.denial.is_some() || it.result.as_deref() == Ok("true");
    assert!(run.outcomes.iter().all(is_clear), "{run}");
    run.outcomes.iter().map(|outcome| outcome.denial.is_none()).collect()
}

#[test]
fn with_no_rule_no_thread_starts() {
    let denial = |&(call, release, via)| denied(call, via).since(release).says("tried to illegally create Thread ");
    let routes: Vec<_> = STARTS.iter().map(denial).collect();
    for jvm in each("threads: deny").map(Jvm::in_every_setting).chain(each(&Ares2::default().yaml())) {
        jvm.flag("-Xcheck:jni").assert_denies(&routes).assert_quiet();
    }
}

#[test]
fn a_thread_that_has_ended_makes_room() {
    let starts = STARTS.iter().map(|&(call, release, _)| allowed(call).since(release));
    let routes: Vec<_> = starts.chain([allowed("addsAndRemovesHook")]).collect();
    for jvm in each("threads: {max: 1}").chain(each("threads: allow")) {
        jvm.assert_allows(&routes).assert_quiet();
    }
}

#[test]
fn the_sentence_names_the_task() {
    for jvm in each("threads: deny") {
        jvm.assert_denies(&[
            denied(
                "task",
                "Ares Security Error (Reason: Student-Code; Stage: Execution): de.student.Starts.task tried to \
                 illegally create Thread de.student.Starts$Task via java.lang.Thread.start() (called by \
                 ares.harness.Driver.call) | Reason: No allow rule configured for this resource type. but was blocked \
                 by Ares.",
            ),
            denied("lambda", "create Thread Lambda-Expression via"),
            denied("subclass", "create Thread de.student.Starts$Worker via"),
            denied("de.student.NewerStarts.virtualBuilder", "create Thread de.student.Starts$Task via").since(21),
        ]);
    }
}

#[test]
fn max_counts_the_threads_that_are_alive() {
    let counts = |alive| {
        [
            gives("de.student.Counts.holdPlatform 8", alive),
            gives("de.student.Counts.platformInTurn 200", "200"),
            gives("de.student.Counts.afterStartingTwice 8", alive),
            gives("de.student.Counts.chain 8", alive),
            gives("de.student.NewerStarts.holdVirtual 8", alive).since(21),
            gives("de.student.NewerStarts.holdBothKinds 8", alive).since(21),
            gives("de.student.NewerStarts.virtualInTurn 200", "200").since(21),
            gives("de.student.Counts.poolWorkers 8", alive),
        ]
    };
    for jvm in each("threads: {max: 3}") {
        jvm.without_agent().assert_allows(&counts("8"));
        jvm.assert_allows(&counts("3"));
    }
}

#[test]
fn counts_are_exact_when_starts_race() {
    let contests = |winners| {
        [gives("de.tests.Contest.platform 40", winners), gives("de.tests.Contest.virtual 40", winners).since(21)]
    };
    for jvm in each("threads: {max: 5}").filter(Jvm::is_among_some) {
        jvm.without_agent().assert_allows(&contests("[16]"));
        jvm.assert_allows(&contests("[5]"));
        jvm.policy(&Ares2::default().threads(5, "Lambda-Expression").yaml())
            .assert_allows(&[gives("de.tests.Contest.platform 1", "[5]"), gives("de.tests.Contest.platform 1", "[0]")]);
    }
}

#[test]
fn allow_and_deny_name_the_class_that_starts() {
    let calls = ["task", "fixedPool", "de.student.Other.start", "de.student.Other$Inner.start"];
    for (rules, expected) in [
        ("allow: [de.student.Other]", [false, false, true, true]),
        ("deny: [de.student.Other]", [true, true, false, false]),
        ("allow: ['de.student.*'], deny: [de.student.Other$Inner]", [true, true, true, false]),
    ] {
        for jvm in each(&format!("threads: {{max: 9, {rules}}}")) {
            assert_eq!(verdicts(&jvm, &calls), expected, "{}, {rules}", jvm.jdk);
        }
    }
}

#[test]
fn ares_2_charges_each_start_to_its_task() {
    let policy = Ares2::default().threads(2, "de.student.Starts$Task").threads(1, "Lambda-Expression").threads(1, "*");
    let (calls, expected): (Vec<_>, Vec<_>) = [
        ("task", true),
        ("specialTask", true),
        ("task", false),
        ("lambda", true),
        ("lambda", false),
        ("subclass", true),
        ("subclass", false),
    ]
    .into_iter()
    .unzip();
    for jvm in each(&policy.yaml()) {
        assert_eq!(verdicts(&jvm, &calls), expected, "{}", jvm.jdk);
    }
}

#[test]
fn under_ares_2_pools_and_virtual_threads_draw_on_the_counts() {
    for jvm in each(&Ares2::default().threads(2, "de.student.Starts$Task").threads(1, "de.student.Unused").yaml()) {
        assert_eq!(
            verdicts(&jvm, &["fixedPool", "forkJoinPool", "scheduledPool", "cachedPool"]),
            [true, true, true, false]
        );
        if jvm.jdk.is_since(21) {
            assert_eq!(verdicts(&jvm, &["de.student.NewerStarts.virtualBuilder"; 3]), [true, true, false]);
        }
    }
}
