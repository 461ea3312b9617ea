//! Picks a submission's main sources and resources, and says where in the exercise each belongs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::{Content, Refusal};
use crate::grade::exercise::{Exercise, has_extension};
use crate::words;

/// What is taken of a submission.
#[derive(Default)]
pub struct Selected {
    /// By their paths from the exercise's root.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// What the student should know about what was left out.
    pub remarks: Vec<String>,
}

/// A folder of the submission, and the exercise's folder that it fills.
type Mapping = (PathBuf, PathBuf);

impl Content {
    pub fn select(self, exercise: &Exercise) -> Result<Selected, Refusal> {
        let mappings = self.mappings(exercise)?;
        let mut selected = Selected::default();
        let place = |path: &Path| match &mappings {
            Some(mappings) => mappings.iter().find_map(|(from, to)| {
                let rest = path.strip_prefix(from).ok()?;
                (!(from.ends_with("src") && rest.starts_with("test/java"))).then(|| to.join(rest))
            }),
            // Loose files, with no `src` around them.
            None => (has_extension(path, "java") && !path.iter().any(|it| it == "test" || it == "tests"))
                .then(|| exercise.main.sources[0].join(path)),
        };
        for link in self.links.iter().filter(|it| place(it).is_some()).take(10) {
            selected.remarks.push(format!("{} is a link, and was left out.", link.display()));
        }
        for (path, bytes) in self.files {
            match place(&path).filter(|it| exercise.is_submitted(it)) {
                Some(_) if has_extension(&path, "java") && is_test(&bytes) => {
                    selected.remarks.push(format!("{} is a test, and was left out.", path.display()));
                }
                Some(place) => _ = selected.files.insert(place, bytes),
                None => {}
            }
        }
        Ok(selected)
    }

    /// None if the submission has no folder of sources.
    fn mappings(&self, exercise: &Exercise) -> Result<Option<Vec<Mapping>>, Refusal> {
        let sources = &exercise.main.sources[0];
        let own = |skipped: usize| -> Vec<Mapping> {
            let folders = exercise.main.folders().filter(|it| exercise.is_submitted(it));
            folders.map(|it| (it.iter().skip(skipped).collect(), it.clone())).collect()
        };
        let resources = exercise.main.resources.iter().find(|it| exercise.is_submitted(it));
        let of_maven = [("src/main/java", Some(sources)), ("src/main/resources", resources)];
        let of_maven = of_maven.iter().filter_map(|(from, to)| Some((from.into(), (*to)?.clone()))).collect();
        // A student's repository on Artemis is what the exercise has in `assignment`.
        let is_nested = !sources.starts_with("src") && sources.iter().count() > 1;
        let layouts = [
            (sources.iter().count() > 1).then(|| own(0)),
            Some(of_maven),
            Some(own(usize::from(is_nested))),
            Some(vec![("src".into(), sources.clone())]),
        ];
        // The outermost project counts, so that a copy in some `backup` does not.
        let found = layouts.into_iter().flatten().filter_map(|layout| {
            let projects = self.projects_with(&layout[0].0);
            let depth = projects.iter().map(|it| it.iter().count()).min()?;
            Some((depth, projects.into_iter().filter(|it| it.iter().count() == depth).collect::<Vec<_>>(), layout))
        });
        let Some((_, projects, layout)) = found.min_by_key(|(depth, ..)| *depth) else { return Ok(None) };
        match projects[..] {
            [project] => Ok(Some(layout.into_iter().map(|(from, to)| (project.join(from), to)).collect())),
            _ => Err(Refusal::Ambiguous(words::list(projects.iter().take(5).map(|it| it.display())))),
        }
    }

    /// The folders within which `folder` holds a source.
    fn projects_with(&self, folder: &Path) -> BTreeSet<&Path> {
        let around = self.files.keys().filter(|it| has_extension(it, "java")).flat_map(|it| it.ancestors());
        around.filter(|it| it.ends_with(folder)).filter_map(|it| it.ancestors().nth(folder.iter().count())).collect()
    }
}

/// Students keep tests beside their sources, where those would not compile.
fn is_test(source: &[u8]) -> bool {
    let text = String::from_utf8_lossy(source);
    let has_line = |starts: &[&str]| text.lines().any(|line| starts.iter().any(|it| line.trim_start().starts_with(it)));
    has_line(&["import org.junit.", "import static org.junit."]) && has_line(&["@Test", "@ParameterizedTest"])
}
