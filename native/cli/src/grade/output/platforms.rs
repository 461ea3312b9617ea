//! The `results.json` of Gradescope and of PrairieLearn.

use serde_json::{Value, json};

use super::excerpt;
use crate::grade::attempt::Status;
use crate::grade::java::events::Verdict;
use crate::grade::marks::{Grade, Mark};

/// The characters of all messages together. A platform drops a result that is too large, and its points with it.
const MOST_TEXT: usize = 100_000;
const MOST_REMARKS: usize = 10_000;

/// Each text is declared plain, since Gradescope would render a student's HTML otherwise.
pub fn gradescope(grade: &Grade) -> Value {
    let test = |mark: &Mark| {
        json!({
            "name": mark.name,
            "score": mark.points,
            "max_score": mark.max_points,
            "status": if mark.status == Verdict::Passed { "passed" } else { "failed" },
            "output": message(mark, grade),
        })
    };
    json!({
        "score": grade.points,
        "output": remarks(grade),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "tests": grade.tests.iter().map(test).collect::<Vec<_>>(),
    })
}

/// What is not gradable costs the student no attempt. The score is a share, so it takes knowing all tests.
pub fn prairielearn(grade: &Grade, knows_all_tests: bool) -> Value {
    if !knows_all_tests || !matches!(grade.status, Status::Graded | Status::Crashed) {
        return json!({"gradable": false, "message": "The submission was not graded.", "output": remarks(grade)});
    }
    let test = |mark: &Mark| {
        json!({
            "name": mark.name,
            "description": excerpt(&mark.title, 200),
            "points": mark.points,
            "max_points": mark.max_points,
            "message": message(mark, grade),
        })
    };
    let points = grade.points.map_or(0.0, |it| it.0);
    json!({
        "gradable": true,
        "score": if grade.max_points.0 > 0.0 { points / grade.max_points.0 } else { 0.0 },
        "output": remarks(grade),
        "tests": grade.tests.iter().map(test).collect::<Vec<_>>(),
    })
}

fn message(mark: &Mark, grade: &Grade) -> String {
    excerpt(&mark.message, MOST_TEXT / grade.tests.len())
}

fn remarks(grade: &Grade) -> String {
    excerpt(&grade.remarks.join("\n\n"), MOST_REMARKS)
}
