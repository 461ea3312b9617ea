//! Writes grades: for a spreadsheet, a program, a platform, the student and the terminal.

mod csv;
pub mod feedback;
mod platforms;
pub mod summary;

use anyhow::Result;
use ares_policy::message::printable;
use serde_json::json;

use super::marks::{Grade, Scheme};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// A row for each submission, and a column for each test
    Csv,
    /// The same with each test's message
    Json,
    /// Gradescope's results.json, for one submission
    Gradescope,
    /// PrairieLearn's results.json, for one submission
    Prairielearn,
}

impl Format {
    pub fn is_for_one(self) -> bool {
        matches!(self, Self::Gradescope | Self::Prairielearn)
    }

    pub fn write(self, scheme: &Scheme, grades: &[Grade]) -> Result<String> {
        let value = match self {
            Self::Csv => return Ok(csv::table(scheme, grades)),
            Self::Json => json!({"version": 1, "submissions": grades}),
            Self::Gradescope => platforms::gradescope(&grades[0]),
            Self::Prairielearn => platforms::prairielearn(&grades[0], scheme.is_complete),
        };
        Ok(serde_json::to_string_pretty(&value)? + "\n")
    }
}

/// The first `most` characters of a student's text, with its lines, and with nothing that a terminal would obey.
fn excerpt(text: &str, most: usize) -> String {
    let lines: Vec<_> = text.lines().map(|it| printable(&it.replace('\t', "    "))).collect();
    let text = lines.join("\n");
    text.char_indices().nth(most).map_or(text.clone(), |(end, _)| format!("{}…", &text[..end]))
}
