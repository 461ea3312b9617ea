//! What a beginner is told, and the denials that a program survives.

use ares_integration_tests::{Jvm, allowed, denied};

fn beginner(jvm: Jvm) -> Jvm {
    jvm.class("de.student.Beginner").file("settings.txt", "secret").policy(
        "
harmless: {commands: [[touch, '*']], files: [settings.txt], network: ['127.0.0.1:9']}
network: {listen: ['localhost:*']}
threads: {max: 1}
",
    )
}

#[test]
fn a_harmless_call_is_denied_as_an_ordinary_failure_and_a_thread_that_is_done_never_counts() {
    let survives = |how| {
        allowed(&format!("survives {how}"))
            .effect(|run, outcome| outcome.result.as_deref() == Ok("true") && !run.has(outcome.mark.as_ref().unwrap()))
    };
    for jvm in Jvm::some("advice") {
        let calls = ["builder", "exec", "reader", "files", "socket"].map(survives);
        beginner(jvm).assert_allows(&[&calls[..], &["joinsEach", "afterSlowPool"].map(allowed)].concat());
    }
}

#[test]
fn a_denial_names_the_limit_and_the_rule_that_would_do() {
    beginner(Jvm::newest("advice")).assert_denies(&[
        denied("serve", r#"Pass InetAddress.getLoopbackAddress(), or allow it with listen: ["0.0.0.0:*"]."#),
        denied("oneTooMany", "The limit of threads that run at once is 1."),
    ]);
}
