//! The table of grades, in which a name stays text whatever a spreadsheet would make of it.

use ares_policy::message::printable;

use crate::grade::marks::{Grade, Scheme};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

pub fn table(scheme: &Scheme, grades: &[Grade]) -> String {
    let head = ["submission", "status", "points", "max_points"]
        .into_iter()
        .chain(scheme.tests.iter().map(|it| it.name.as_str()));
    let row = |grade: &Grade| {
        let known = |points: String| if grade.points.is_some() { points } else { String::new() };
        let points = grade.points.map(|it| it.to_string()).unwrap_or_default();
        let start =
            [text(&grade.submission), <&str>::from(grade.status).to_owned(), points, grade.max_points.to_string()];
        start.into_iter().chain(grade.tests.iter().map(|it| known(it.points.to_string()))).collect()
    };
    let rows = [head.map(text).collect::<Vec<_>>()].into_iter().chain(grades.iter().map(row));
    let table: String = rows.map(|cells| cells.join(",") + "\n").collect();
    // Excel reads UTF-8 only after this mark.
    if table.is_ascii() { table } else { format!("\u{feff}{table}") }
}

fn text(name: &str) -> String {
    let name = printable(name);
    let cell = if is_misread(&name) { format!("'{name}") } else { name };
    // In much of Europe, a spreadsheet splits at semicolons.
    if cell.contains([',', ';', '"']) { format!("\"{}\"", cell.replace('"', "\"\"")) } else { cell }
}

/// Whether a spreadsheet could take it for a formula, a date, a truth value, or a number that it shows otherwise.
fn is_misread(name: &str) -> bool {
    if name.chars().all(|it| it.is_ascii_digit()) {
        return name.starts_with('0') || name.len() > 11;
    }
    let name = name.to_lowercase();
    let word = name.trim_end_matches(|it: char| it.is_ascii_digit() || " -/.,".contains(it));
    let is_date = word.len() >= 3 && word != name && MONTHS.iter().any(|it| it.starts_with(word));
    !name.starts_with(char::is_alphabetic) || is_date || ["true", "false"].contains(&name.as_str())
}

#[test]
fn names_stay_text() {
    for name in ["ada", "Müller_12", "3141592", "may", "T.many[1]", "marcel2"] {
        assert_eq!(text(name), name);
    }
    for name in ["=1+1", "+1", "-a", "@a", " =1", "007", "1e5", "3-4", "123456789012", "TRUE", "sept2", "Jan-05"] {
        assert_eq!(text(name), format!("'{name}"));
    }
    assert_eq!([text("a;=1"), text("=\"a\",b"), text("a\n=1")], ["\"a;=1\"", "\"'=\"\"a\"\",b\"", "a\\n=1"]);
}
