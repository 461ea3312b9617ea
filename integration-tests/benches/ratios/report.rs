//! The figures as Markdown tables.

use std::collections::BTreeSet;

use crate::contender::Contender;
use crate::figure::Figure;

pub struct Row {
    pub name: &'static str,
    pub target: Option<f64>,
    /// Whether its figures have a unit, and are no ratios.
    pub is_absolute: bool,
    pub cells: Vec<Cell>,
}

pub struct Cell {
    pub contender: Contender,
    pub release: u32,
    pub figure: Figure,
}

/// By what factor the time grows with ten times the work.
pub struct Growth {
    pub name: &'static str,
    pub bare: Figure,
    pub agent: Figure,
}

/// The contenders and releases that have a figure in some row.
pub fn columns(rows: &[Row]) -> Vec<(Contender, u32)> {
    let columns: BTreeSet<_> =
        rows.iter().flat_map(|row| &row.cells).map(|cell| (cell.contender, cell.release)).collect();
    columns.into_iter().collect()
}

pub fn heading((contender, release): (Contender, u32)) -> String {
    format!("{}, JDK {release}", contender.name())
}

impl Row {
    pub fn figure(&self, column: (Contender, u32)) -> Option<Figure> {
        self.cells.iter().find(|cell| (cell.contender, cell.release) == column).map(|cell| cell.figure)
    }
}

pub fn table(rows: &[Row]) -> String {
    let columns = columns(rows);
    let headings = ["Work".to_owned(), "Target".to_owned()].into_iter().chain(columns.iter().copied().map(heading));
    let line = |row: &Row| {
        let cell = |column: &(Contender, u32)| match (row.figure(*column), row.target) {
            (Some(figure), Some(target)) if column.0.is_ares() => judged(figure, target),
            (Some(figure), _) => shown(figure),
            (None, _) => String::new(),
        };
        let target = row.target.map_or_else(|| "none".to_owned(), |target| target.to_string());
        [row.name.to_owned(), target].into_iter().chain(columns.iter().map(cell)).collect()
    };
    markdown(headings.collect(), rows.iter().map(line))
}

pub fn growth(rows: &[Growth]) -> String {
    let line = |row: &Growth| vec![row.name.to_owned(), shown(row.bare), judged(row.agent, row.bare.median.max(10.0))];
    markdown(
        ["Ten times the work", "Time grows by, bare", "With ares"].map(str::to_owned).into(),
        rows.iter().map(line),
    )
}

fn shown(Figure { median, low, high }: Figure) -> String {
    format!("{median:.2} ({low:.2}–{high:.2})")
}

/// Marks a figure that, as it is shown, is above its target.
fn judged(figure: Figure, target: f64) -> String {
    if (figure.median * 100.0).round() > (target * 100.0).round() {
        format!("{} **miss**", shown(figure))
    } else {
        shown(figure)
    }
}

pub fn markdown(headings: Vec<String>, lines: impl Iterator<Item = Vec<String>>) -> String {
    let rule = vec!["---".to_owned(); headings.len()];
    [headings, rule].into_iter().chain(lines).map(|cells| format!("| {} |\n", cells.join(" | "))).collect()
}
