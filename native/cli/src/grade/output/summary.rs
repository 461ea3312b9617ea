//! How the class has done.

use std::collections::BTreeMap;
use std::io::{self, Write};

use crate::grade::marks::{Grade, Score};
use crate::words;

const BANDS: usize = 5;
const LONGEST_BAR: usize = 40;

pub fn print(grades: &[Grade], out: &mut impl Write) -> io::Result<()> {
    let mut statuses = BTreeMap::<_, usize>::new();
    grades.iter().for_each(|it| *statuses.entry(it.status).or_default() += 1);
    let statuses: Vec<_> =
        statuses.into_iter().map(|(status, count)| format!("{count} {}", <&str>::from(status))).collect();
    writeln!(out, "{}: {}", words::count(grades.len() as u64, "submission"), statuses.join(", "))?;

    let mut points: Vec<f64> = grades.iter().filter_map(|it| Some(it.points?.0)).collect();
    points.sort_by(f64::total_cmp);
    let (Some(lowest), Some(highest)) = (points.first(), points.last()) else { return Ok(()) };
    let most = grades[0].max_points.0;
    if points.len() == 1 || most == 0.0 {
        return writeln!(out, "points: {highest} of {most}");
    }
    let median = Score::sum([points[(points.len() - 1) / 2], points[points.len() / 2]].into_iter().map(|it| it / 2.0));
    let mean = points.iter().sum::<f64>() / points.len() as f64;
    writeln!(out, "points of {most}: lowest {lowest}, median {median}, mean {mean:.1}, highest {highest}\n")?;

    let mut counts = [0_usize; BANDS + 1];
    points
        .iter()
        .for_each(|it| counts[(Score::sum([it / most * BANDS as f64].into_iter()).0 as usize).min(BANDS)] += 1);
    let tallest = counts.iter().copied().max().unwrap_or(1).max(LONGEST_BAR);
    for (band, count) in counts.iter().enumerate().rev() {
        let (from, to) = (band * 100 / BANDS, (band + 1) * 100 / BANDS - 1);
        let range = if band == BANDS { "100%".to_owned() } else { format!("{from}-{to}%") };
        let line = format!("{range:>7} {count:>5}  {}", "#".repeat((count * LONGEST_BAR).div_ceil(tallest)));
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}
