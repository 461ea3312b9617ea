//! The ratios as a bar chart in SVG.

use std::fmt::Write;

use crate::report::{Row, columns, heading};

const LEFT: f64 = 190.0;
const BARS_WIDTH: f64 = 480.0;
const LINE: f64 = 15.0;

pub fn draw(rows: &[Row]) -> String {
    let columns = columns(rows);
    let rows: Vec<&Row> = rows.iter().filter(|row| !row.is_absolute).collect();
    let largest = rows
        .iter()
        .flat_map(|row| row.cells.iter().map(|cell| cell.figure.median).chain(row.target))
        .fold(1.0, f64::max);
    let x = |ratio: f64| LEFT + ratio / largest * BARS_WIDTH;
    let (mut body, mut y) = (String::new(), 2.0 * LINE);
    let mut add = |element: String| writeln!(body, "{element}").expect("a string takes any text");
    add(format!(
        r#"<text x="10" y="{LINE}">Time as a ratio to a bare JVM (grey line). The red mark is the target.</text>"#
    ));
    for row in rows {
        y += LINE;
        add(format!(r#"<text x="10" y="{y}" font-weight="bold">{}</text>"#, row.name.replace('`', "")));
        let top = y + 4.0;
        for (column, figure) in columns.iter().filter_map(|column| Some((*column, row.figure(*column)?))) {
            y += LINE;
            let colour = if column.0.is_ares() { "#3b75af" } else { "#b9b9b9" };
            add(format!(
                r#"<text x="{}" y="{y}" text-anchor="end">{}</text>"#,
                LEFT - 8.0,
                heading(column).replace('`', "")
            ));
            add(format!(
                r#"<rect x="{LEFT}" y="{}" width="{:.1}" height="11" fill="{colour}"/>"#,
                y - 10.0,
                x(figure.median) - LEFT
            ));
            add(format!(
                r#"<text x="{:.1}" y="{y}">{:.2}</text>"#,
                x(figure.median.max(row.target.unwrap_or(1.0))) + 6.0,
                figure.median
            ));
        }
        for (ratio, colour) in [(1.0, "#444")].into_iter().chain(row.target.map(|target| (target, "#d62728"))) {
            add(format!(r#"<path d="M{:.1} {top}V{}" stroke="{colour}"/>"#, x(ratio), y + 3.0));
        }
        y += LINE / 2.0;
    }
    let (width, height) = (LEFT + BARS_WIDTH + 50.0, y + LINE);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" font-family=\"sans-serif\" font-size=\"12\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{body}</svg>\n"
    )
}
