//! Streams on the standard descriptors.

use ares_integration_tests::Jvm;

#[test]
fn they_lead_to_what_trusted_code_has_set() {
    let routes = ["capture echo", "capture replaceOut"];
    for jvm in Jvm::each("environment") {
        let run = jvm.class("de.tests.Grader").policy("jvm-settings: allow").run(&routes);
        assert_eq!(routes.map(|route| run.value(route)), ["input", "buffered"], "{run}");
        assert_eq!(run.stdout, "score\nscore\n");
    }
}

#[test]
fn they_are_the_real_ones_if_it_has_set_none() {
    let run = Jvm::newest("environment").policy("jvm-settings: allow").run(&["de.student.FastIo.replaceOut"]);
    assert_eq!(run.stdout, "buffered\n", "{run}");
}
