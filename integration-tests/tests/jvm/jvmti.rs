//! The corners of JVMTI: what it says of a thread, and what it stops doing when the JVM dies.

use ares_integration_tests::{Jvm, denied};

#[test]
fn a_thread_that_is_interrupted_before_its_start_is_judged() {
    for jvm in Jvm::each("jvmti") {
        jvm.assert_denies(&[
            denied("de.student.Starts.interrupted", "Thread"),
            denied("de.student.VirtualStarts.interrupted", "Thread").since(21),
        ]);
    }
}
