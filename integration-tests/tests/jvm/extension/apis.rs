//! Forbidden APIs for one test, their list, and harmless denials.

use super::grading::{Grading, JUNIT_6, marks, place};
use super::results::{advised_denial, denial, fails, passes};

#[test]
fn each_test_has_the_apis_of_its_own_policy() {
    let Some(grading) = Grading::newest(JUNIT_6) else { return };
    let grading = grading.with(|jvm| {
        jvm.policy("harmless: {commands: [[touch, marks/cleared]]}")
            .file("sorting.yaml", "apis: {deny: [java.util.Arrays.parallelSort, java.util.BitSet], hint: By hand.}")
            .file("misspelt.yaml", "apis: {deny: [java.util.Bitset]}")
            .file("unused.yaml", "apis: {deny: [java.util.Base64]}")
            .file("only-java.yaml", "apis: {deny: [io.github.aresagent]}")
            .file("no-exit.yaml", "apis: {deny: [java.lang.System.exit]}")
    });
    let [sort, exit, bits] = ["sort", "exit", "bits"].map(|line| place("Shortcuts", line));
    let sorts = advised_denial("use API java.util.Arrays.parallelSort", &sort, "By hand. ");
    let list = format!("…forbids:…- java.util.Arrays.parallelSort ({sort})…- java.util.BitSet.new ({bits})…By hand.");
    let expected = [
        passes("before"),
        fails("forbidden", &sorts),
        passes("harmlessCommand"),
        fails("listed", list),
        fails("misspelt", "The ares agent cannot guard this test: …misspelt.yaml:1:15…`java.util.BitSet`?"),
        passes("nothingToList"),
        passes("programExits"),
        fails("programMayNotExit", denial("use API java.lang.System.exit", &exit)),
        fails("programSorts", &sorts),
    ];
    assert_eq!(marks(&grading.assert(&["ApiTests"], &expected)), [""; 0]);
}
