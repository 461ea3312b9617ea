//! A test's limits on processor time and memory.

use super::grading::{Grading, JUNIT_6, place};
use super::results::{fails, passes};

#[test]
fn processor_time_counts_on_all_of_a_tests_threads_and_waiting_is_free() {
    let Some(grading) = Grading::newest(JUNIT_6) else { return };
    let over = format!(
        "Ares Time Limit: execution used more than 700ms of processor time. ({}) Look for an endless loop, …",
        place("Runaways", "spin")
    );
    let expected = [fails("spins", &over), fails("spinsOnAnotherThread", &over), passes("waits")];
    grading.with(|jvm| jvm.policy("{cpu: 700ms, threads: allow}")).assert(&["BudgetTests$Cpu"], &expected);
}

#[test]
fn memory_is_limited_under_the_concurrent_collectors() {
    for collector in ["-XX:+UseZGC", "-XX:+UseShenandoahGC"] {
        let Some(grading) = Grading::newest(JUNIT_6) else { return };
        let grading = grading.with(|jvm| {
            let jvm = jvm.policy("{memory: 16MB, timeout: 60s}").with_default_tuning();
            jvm.flag(collector).flag("-Xmx256m").flag("-XX:TieredStopAtLevel=1")
        });
        let over = format!("Ares Memory Limit: execution kept more than 16 MB alive. ({}) …", place("Hogs", "fill"));
        grading.assert(&["BudgetTests$Memory"], &[fails("hoards", over), passes("makesGarbage")]);
    }
}
