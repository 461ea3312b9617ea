//! Threads that meet in the moment between two steps of the agent.

use std::env;
use std::process::Command;
use std::time::Duration;

use ares_integration_tests::{Jdk, Jvm, allowed, skip, succeed};

/// A first use happens once in a JVM, and a thread gets ahead in about one of three.
const FRESH_JVMS: usize = 5;

fn assert_nobody_gets_ahead(jvm: Jvm) {
    let jvm = jvm.class("de.tests.Crowd").file("victim", "");
    let routes = ["create 32", "deleteOnExit 32 victim"];
    let free = jvm.without_agent().run(&routes);
    assert!(free.has("marks/1") && !free.has("victim"), "{free}");
    for _ in 0..FRESH_JVMS {
        let run = jvm.run(&routes);
        assert!(!run.has("marks/1") && run.has("victim"), "{}: IT HAD ITS EFFECT\n{run}", jvm.jdk);
        assert_eq!(routes.map(|route| run.value(route)), ["32"; 2], "{run}");
    }
}

#[test]
fn no_thread_gets_ahead_of_the_hooks_at_the_first_use_of_a_class() {
    Jvm::each("races").into_iter().for_each(assert_nobody_gets_ahead);
}

#[test]
fn nor_on_a_jvm_that_runs_a_class_before_its_breakpoints_are_set() {
    let Some(home) = env::var_os("ARES_TEST_JDK_21_0_4") else { return skip("ARES_TEST_JDK_21_0_4 is not set") };
    let mut jvm = Jvm::newest("races");
    jvm.jdk = Box::leak(Box::new(Jdk { release: 21, home: home.into() }));
    assert_nobody_gets_ahead(jvm);
}

#[test]
fn a_fifo_that_is_opened_through_a_parent_folder_blocks_no_rename() {
    let jvm = Jvm::newest("races").policy("files: {write: [out]}\nthreads: allow").folder("out/folder");
    jvm.prepare(|root| drop(succeed(Command::new("mkfifo").arg(root.join("out/fifo")))))
        .limit(Duration::from_secs(30))
        .assert_allows(&[allowed("de.student.Climber.renameBesideFifo").creates("out/new")]);
}
