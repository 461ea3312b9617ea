//! The ratios as a bar chart in SVG, the cheapest first.

use crate::figure::Figure;
use crate::rows::Row;

const LEFT: f64 = 370.0;
const BARS_WIDTH: f64 = 330.0;
const LINE: f64 = 22.0;

pub fn draw(figures: &[(&Row, Figure)]) -> String {
    let mut figures = figures.to_vec();
    figures.sort_by(|one, other| one.1.ratio.total_cmp(&other.1.ratio));
    let largest = figures.iter().map(|(_, figure)| figure.ratio).fold(2.0, f64::max);
    let bar = |(index, (row, figure)): (usize, &(&Row, Figure))| {
        let (y, length) = (LINE * (index as f64 + 2.5), (figure.ratio.ln() / largest.ln() * BARS_WIDTH).max(1.0));
        let colour = if row.target.is_some_and(|target| figure.misses(target)) { "#d9822b" } else { "#3b75af" };
        let (name, right) = (row.name.replace('`', ""), LEFT + length + 6.0);
        format!(
            "<text x=\"{}\" y=\"{y}\" text-anchor=\"end\">{name}</text>\n\
             <rect x=\"{LEFT}\" y=\"{}\" width=\"{length:.1}\" height=\"14\" fill=\"{colour}\"/>\n\
             <text x=\"{right:.1}\" y=\"{y}\">{:.2}</text>\n",
            LEFT - 8.0,
            y - 11.0,
            figure.ratio
        )
    };
    let bars: String = figures.iter().enumerate().map(bar).collect();
    let (width, height) = (LEFT + BARS_WIDTH + 50.0, LINE * (figures.len() as f64 + 2.5));
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" font-family=\"sans-serif\" font-size=\"13\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n\
         <text x=\"10\" y=\"{LINE}\">Time with ares against time without, on a logarithmic scale from 1. Orange misses its target.</text>\n\
         {bars}</svg>\n"
    )
}
