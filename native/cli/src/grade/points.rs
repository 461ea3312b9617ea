//! The file that says what tests are worth.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use ares_policy::read::nearest;
use serde_yaml::{Mapping, Value};

const USUAL_NAMES: [&str; 2] = ["points.yaml", "points.yml"];
const MOST_POINTS: f64 = 1e6;

#[derive(Default)]
pub struct Points {
    file: PathBuf,
    worth: Vec<(String, f64)>,
}

impl Points {
    /// Reads the file that is `named`, or else the exercise's, if it has one.
    pub fn find(named: Option<&Path>, exercise: &Path) -> Result<Self> {
        let entries = exercise.read_dir().into_iter().flatten().flatten();
        let mut usual: Vec<_> =
            entries.filter(|it| USUAL_NAMES.iter().any(|name| it.file_name().eq_ignore_ascii_case(name))).collect();
        ensure!(named.is_some() || usual.len() < 2, "the exercise has two files of points. Remove one.");
        let Some(file) = named.map(Path::to_owned).or(usual.pop().map(|it| it.path())) else {
            return Ok(Self::default());
        };
        let worth = fs::read_to_string(&file).map_err(Into::into).and_then(|text| parse(&text));
        Ok(Self { worth: worth.with_context(|| file.display().to_string())?, file })
    }

    /// What the first of a test's names that the file has is worth.
    pub fn of(&self, names: &[String]) -> f64 {
        names.iter().find_map(|name| self.worth.iter().find(|(key, _)| key == name)).map_or(1.0, |(_, points)| *points)
    }

    /// A misspelt name would leave its test at 1 point.
    pub fn check(&self, known: &[&str]) -> Result<()> {
        let Some((key, _)) = self.worth.iter().find(|(key, _)| !known.contains(&key.as_str())) else { return Ok(()) };
        let of_method = known.iter().copied().find(|it| it.ends_with(&format!(".{key}")));
        let hint = of_method.or_else(|| nearest(key, known)).map(|it| format!("; did you mean `{it}`?"));
        bail!("{}: there is no test `{key}`{}", self.file.display(), hint.unwrap_or_default())
    }
}

fn parse(text: &str) -> Result<Vec<(String, f64)>> {
    let lines: Option<Mapping> =
        serde_yaml::from_str(text.trim_start_matches('\u{feff}')).context("write each line as `Class.method: 2`")?;
    let entry = |(name, points): (Value, Value)| {
        let name = name.as_str().context("write each line as `Class.method: 2`")?;
        let points =
            points.as_f64().or_else(|| points.as_str()?.parse().ok()).filter(|it| (0.0..=MOST_POINTS).contains(it));
        let points = points.with_context(|| {
            format!("the points of `{name}` must be a number from 0 to {MOST_POINTS}, such as 2 or 0.5")
        })?;
        // As Maven and IDEs write it.
        Ok((name.trim().trim_end_matches("()").replace(['#', '$'], "."), points))
    };
    lines.into_iter().flatten().map(entry).collect()
}

#[test]
fn takes_numbers_and_names_the_cause_of_all_else() {
    assert_eq!(
        parse("\u{feff}A#b(): '2'\r\nA.c[1]: .5\r\n").unwrap(),
        [("A.b".to_owned(), 2.0), ("A.c[1]".to_owned(), 0.5)]
    );
    assert_eq!(parse("# nothing yet\n").unwrap(), []);
    for (text, why) in [
        ("A: 1,5", "points of `A`"),
        ("A: -1", "from 0"),
        ("A: .nan", "from 0"),
        ("A: 1\nA: 2", "duplicate"),
        ("- A", "write each"),
    ] {
        assert!(format!("{:#}", parse(text).unwrap_err()).contains(why), "{text}");
    }
    let points = Points { file: "points.yaml".into(), worth: parse("sorts: 2").unwrap() };
    let error = points.check(&["A", "A.sorts"]).unwrap_err();
    assert_eq!(error.to_string(), "points.yaml: there is no test `sorts`; did you mean `A.sorts`?");
}
