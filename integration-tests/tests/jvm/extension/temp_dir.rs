//! A test's `@TempDir` needs no rule.

use super::grading::{Grading, JUNIT_5, JUNIT_6, OLDEST_JUNIT};
use super::results::passes;

#[test]
fn a_tests_temporary_folder_is_open_and_nothing_beside_it() {
    for grading in Grading::across(&[JUNIT_5, JUNIT_6, OLDEST_JUNIT]) {
        grading.assert(&["TempDirTests"], &["staticField", "field", "parameter", "nothingBeside"].map(passes));
    }
}
