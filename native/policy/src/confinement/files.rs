//! Spells out the files that a child may reach.
//!
//! The kernel grants a folder with all that is in it. So a folder that holds something out of reach is not granted, and
//! each of its other entries is.

use std::fs;
use std::path::{Path, PathBuf};

use super::system::NEVER_WRITTEN;
use super::{Access, Difference, PathRule, TooManyFiles};
use crate::paths::covers;
use crate::rules::files::{FileJudge, Files, Operation, Right, is_dependency};
use crate::{Place, Policy};

/// This many entries of folders are looked at for one child.
pub(super) const MOST_ENTRIES: usize = 50_000;

pub(super) fn translate(
    policy: &Policy,
    rules: &Files,
    own: Option<&Path>,
    named: Vec<PathBuf>,
    differences: &mut Vec<Difference>,
) -> Result<Vec<PathRule>, TooManyFiles> {
    let (site, supervision) = (&*policy.site, &policy.supervision);
    let judge = FileJudge { rules, policy, own };
    let mut walk = Walk { judge, rules: Vec::new(), entries: 0, differences };
    let dependencies = site.class_path().to_vec().into_iter().filter(|entry| is_dependency(entry));
    let files = dependencies.chain(named).map(|path| PathRule { path, is_folder: false, access: Access::Read });
    for PathRule { path, is_folder, access } in site.system_part().0.iter().cloned().chain(files) {
        walk.visit(&Start { named: &path, access, source: Source::System }, &path, is_folder)?;
    }
    let locations = supervision.locations.iter().filter(|_| !supervision.is_separate).flat_map(Place::matches);
    for path in locations.chain(supervision.resources.iter().cloned()).chain(own.map(Path::to_owned)) {
        walk.start(&Start { named: &path, access: Access::Read, source: Source::Own }, &path)?;
    }
    for path in if rules.has_temporary { site.temporary.all_for(policy, own) } else { Vec::new() } {
        for access in [Access::Read, Access::Write] {
            walk.start(&Start { named: &path, access, source: Source::Own }, &path)?;
        }
    }
    for grant in &rules.grants {
        let matches = grant.place.followed().matches();
        if grant.place.is_pattern() {
            walk.note(Difference::Pattern(grant.place.clone()));
        } else if matches.is_empty() {
            walk.note(Difference::Missing(grant.place.path.clone()));
        }
        for (access, rights) in [(Access::Read, &[Right::Read][..]), (Access::Write, &Right::ALL)] {
            if rights.iter().all(|right| grant.rights.contains(right)) {
                let start = Start { named: &grant.place.path, access, source: Source::Grant };
                matches.iter().try_for_each(|path| walk.start(&start, path))?;
            }
        }
    }
    Ok(walk.rules)
}

/// Why a walk is made.
struct Start<'a> {
    /// What the rule names. Some places are out of reach unless it lies in them.
    named: &'a Path,
    access: Access,
    source: Source,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    /// What a child gets beyond what supervised code itself may do.
    System,
    /// The sandbox's own classes and temporary files.
    Own,
    Grant,
}

struct Walk<'p, 'd> {
    judge: FileJudge<'p, 'p>,
    rules: Vec<PathRule>,
    entries: usize,
    differences: &'d mut Vec<Difference>,
}

impl Walk<'_, '_> {
    fn note(&mut self, difference: Difference) {
        if !self.differences.contains(&difference) {
            self.differences.push(difference);
        }
    }

    fn start(&mut self, start: &Start<'_>, path: &Path) -> Result<(), TooManyFiles> {
        let Some(file) = path.symlink_metadata().ok().filter(|file| !file.is_symlink()) else { return Ok(()) };
        let is_open = self.is_open(start, path, file.is_dir());
        let obstacle = (is_open && file.is_dir()).then(|| self.obstacle_in(start, path)).flatten();
        let is_listed = self.visit(start, path, file.is_dir())?;
        let folder = path.to_owned();
        match (start.source, start.access, obstacle) {
            (Source::Grant, Access::Write, Some(obstacle)) => self.note(Difference::Fixed { folder, obstacle }),
            (Source::Grant, _, Some(obstacle)) => self.note(Difference::Split { folder, obstacle, is_listed }),
            (Source::Grant, access, None) if !is_open && self.permits(access, path) => {
                self.note(Difference::Withheld(folder, access));
            }
            (Source::Grant, Access::Write, None) if is_open && !file.is_dir() && path == start.named => {
                self.note(Difference::SingleFile(folder));
            }
            _ => {}
        }
        Ok(())
    }

    /// Grants what may be of `path`. Says whether that includes every folder that is in it now.
    fn visit(&mut self, start: &Start<'_>, path: &Path, is_folder: bool) -> Result<bool, TooManyFiles> {
        if !self.is_open(start, path, is_folder) {
            return Ok(!is_folder);
        }
        if !is_folder || self.obstacle_in(start, path).is_none() {
            self.rules.push(PathRule { path: path.to_owned(), is_folder, access: start.access });
            return Ok(true);
        }
        let Ok(entries) = fs::read_dir(path) else { return Ok(false) };
        let mut has_all_folders = true;
        for entry in entries {
            self.entries += 1;
            if self.entries > MOST_ENTRIES {
                return Err(TooManyFiles(start.named.to_owned()));
            }
            has_all_folders &= match entry.and_then(|entry| Ok((entry.path(), entry.file_type()?))) {
                // The kernel judges what a link leads to.
                Ok((_, kind)) if kind.is_symlink() => true,
                Ok((inner, kind)) => self.visit(start, &inner, kind.is_dir())?,
                Err(_) => false,
            };
        }
        if has_all_folders && start.access == Access::Read {
            self.rules.push(PathRule { path: path.to_owned(), is_folder, access: Access::List });
        }
        Ok(has_all_folders)
    }

    /// Whether supervised code itself has that access.
    fn permits(&self, access: Access, real: &Path) -> bool {
        let operation = if access == Access::Write { Operation::SetAttributes } else { Operation::Read };
        self.judge.judge(&operation, real, real, &[]).is_allowed()
    }

    /// Whether the child may have `real`, leaving aside what is in it.
    fn is_open(&self, start: &Start<'_>, real: &Path, is_folder: bool) -> bool {
        let site = &self.judge.policy.site;
        let is_hidden = self.judge.rules.deny.iter().any(|rule| rule.0.covers(real))
            || site.protected().any(|file| covers(file, real))
            || self.unnamed(start, |place| covers(place, real)).is_some();
        !is_hidden
            && match (start.source, start.access) {
                (Source::System, _) => !self.is_foreign(real),
                (_, Access::Write) => {
                    self.permits(Access::Read, real)
                        && self.permits(Access::Write, real)
                        && !NEVER_WRITTEN.iter().any(|folder| covers(Path::new(folder), real))
                        && !(is_folder && self.could_hold_others_classes(real))
                }
                _ => self.permits(Access::Read, real),
            }
    }

    /// Something in the folder that is out of reach, or would be if it were there.
    fn obstacle_in(&self, start: &Start<'_>, folder: &Path) -> Option<PathBuf> {
        let Policy { site, supervision, .. } = self.judge.policy;
        let lies_in = |path: &Path| covers(folder, path) && path != folder;
        let is_written = start.access == Access::Write;
        let others = supervision.everybody.iter().filter(|(rank, _)| is_written || Some(*rank) != supervision.rank);
        let code = others.map(|(_, place)| place).chain(supervision.locations.iter().filter(|_| is_written));
        let mut places = self.judge.rules.deny.iter().map(|rule| &rule.0).chain(code);
        let unchanging = || {
            let mut fixed = NEVER_WRITTEN.iter().map(Path::new).chain([site.java_home.as_path()]);
            fixed.find(|path| lies_in(path)).map(Path::to_owned).or_else(|| site.class_path().find(lies_in))
        };
        (places.find(|place| place.may_lie_below(folder)).map(Place::written))
            .or_else(|| site.protected().find(lies_in))
            .or_else(|| self.unnamed(start, lies_in))
            .or_else(|| is_written.then(unchanging)?)
    }

    /// One that passes `test`, among the places that a rule reaches only by naming them, and that this one does not name.
    fn unnamed(&self, start: &Start<'_>, test: impl Fn(&Path) -> bool) -> Option<PathBuf> {
        let site = &self.judge.policy.site;
        // Images often keep an application among the system's files.
        let private = [&site.project_root, &site.user_home, &site.temp_dir];
        let private = private.into_iter().filter(|_| start.source == Source::System);
        let mut private = private.filter(|place| test(place) && !covers(place, start.named));
        private.next().cloned().or_else(|| self.judge.unnamed(start.named, &test))
    }

    /// Whether it is another sandbox's code.
    fn is_foreign(&self, real: &Path) -> bool {
        let supervision = &self.judge.policy.supervision;
        supervision.everybody.first_over(real).is_some_and(|(rank, _)| Some(*rank) != supervision.rank)
            && !self.judge.own.is_some_and(|own| covers(own, real))
    }

    /// With the project itself on the class path, supervised code may write all but class files to a folder in it. The
    /// kernel cannot tell those from the rest.
    fn could_hold_others_classes(&self, folder: &Path) -> bool {
        let Policy { site, supervision, .. } = self.judge.policy;
        let is_own = |entry: &Path| supervision.covers_location(entry) && supervision.except.is_empty();
        self.is_foreign(folder) || site.class_path().any(|entry| covers(entry, folder) && !is_own(entry))
    }
}
