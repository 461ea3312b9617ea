//! Which files may be read and changed.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use super::environment;
use crate::paths::{self, Resolved, below, covers};
use crate::rules::supervision::Supervision;
use crate::{Ground, Place, Policy, Site, Verdict};

const TEMPORARY: Ground<'_> = Ground::Always("a test's temporary folder and one's own temporary files need no rule");
const OF_TESTS: &str = "the tests' classes, sources and reports are reached only by a rule that names them";

/// The `files` section.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Files {
    /// One of these must cover the file.
    pub grants: Vec<Grant>,
    /// None of these may.
    pub deny: Vec<DenyRule>,
    /// Whether temporary files may be made, and those and a test's temporary folder used, with no grant.
    pub has_temporary: bool,
}

/// Rights on a file, or on a folder and all that is in it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Grant {
    /// Where.
    pub place: Place,
    /// What may be done there.
    pub rights: Vec<Right>,
}

/// A place that is out of reach.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct DenyRule(pub Place);

/// What a grant can allow. The names are Ares's actions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Right {
    /// Read a file or list a folder.
    Read,
    /// Make a file or folder that is not there.
    Create,
    /// Write to a file or change its attributes.
    Overwrite,
    /// Remove a file or folder.
    Delete,
}

impl Right {
    /// The rights of the native format's `write`.
    pub const ALL: [Self; 4] = [Self::Read, Self::Create, Self::Overwrite, Self::Delete];

    /// Ares's word for it.
    pub fn action(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Create => "create",
            Self::Overwrite => "overwrite",
            Self::Delete => "delete",
        }
    }
}

/// One operation on one path. A rename or a hard link is two of these.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileAccess {
    /// What is done.
    pub operation: Operation,
    /// An absolute path, as the caller spelled it. None if it could not be read.
    pub path: Option<PathBuf>,
}

/// What the kernel is asked to do with a path.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Operation {
    /// Open it for reading, or list it.
    Read,
    /// Open it for writing, and create it if need be.
    Write,
    /// Create it, and fail if it exists.
    Create,
    /// The same, under a name that the JDK has drawn for a temporary file or folder.
    CreateTemporary,
    /// Change its attributes.
    SetAttributes,
    /// Change its attributes, and those of the link if it is one.
    SetLinkAttributes,
    /// Remove it.
    Delete,
    /// Make a symbolic link or a device there.
    CreateSpecial,
    /// Give it this new name, and take the old one away.
    MoveTo(PathBuf),
    /// Give it this second name.
    LinkAs(PathBuf),
    /// Make it the new name of a file that is moved.
    Replace,
}

impl Operation {
    /// The right that messages name.
    pub fn right(&self) -> Right {
        match self {
            Self::Read => Right::Read,
            Self::Create | Self::CreateTemporary | Self::CreateSpecial => Right::Create,
            Self::Delete | Self::MoveTo(_) => Right::Delete,
            Self::Write | Self::SetAttributes | Self::SetLinkAttributes | Self::LinkAs(_) | Self::Replace => {
                Right::Overwrite
            }
        }
    }

    fn follows_last_link(&self) -> bool {
        matches!(self, Self::Read | Self::Write | Self::SetAttributes)
    }

    /// Whether it affects all that is in a folder.
    fn moves_a_tree(&self) -> bool {
        matches!(self, Self::MoveTo(_) | Self::Replace)
    }
}

impl FileAccess {
    /// An operation on an absolute path.
    pub fn new(operation: Operation, path: impl Into<PathBuf>) -> Self {
        Self { operation, path: Some(path.into()) }
    }

    /// Whether the path is spelled like that of a class file.
    pub fn is_class_file(&self) -> bool {
        self.path.as_deref().is_some_and(|path| path.as_os_str().as_encoded_bytes().ends_with(b".class"))
    }

    /// The file that the kernel will reach.
    pub fn real_path(&self) -> Option<PathBuf> {
        Some(self.resolve(Path::new("/"))?.real)
    }

    fn resolve(&self, known_real: &Path) -> Option<Resolved> {
        let path = self.path.as_deref()?;
        if self.operation.follows_last_link() {
            paths::resolve_below(known_real, path)
        } else {
            paths::resolve_parent(path)
        }
    }
}

/// Whether supervised code could take away what is at this real path, and put something else in its place.
pub fn is_replaceable(policy: &Policy, real: &Path) -> bool {
    policy.files.rules().is_some_and(|rules| rules.grant(Right::Delete, real).is_some()) || is_temporary(policy, real)
}

/// Whether some code under `policy` may change what is at this real path, because it is a temporary file of its own.
pub fn is_temporary(policy: &Policy, real: &Path) -> bool {
    policy.files.rules().is_some_and(|rules| rules.has_temporary) && policy.site.temporary.is_any_codes(policy, real)
}

/// Whether this real path lies directly in the JVM's temporary folder.
pub fn is_in_temp_dir(site: &Site, real: &Path) -> bool {
    real.parent() == Some(&site.real_path(&site.temp_dir))
}

impl Files {
    /// The innermost grant of `right` on this real path, before `deny` is taken into account.
    pub fn grant(&self, right: Right, real: &Path) -> Option<&Grant> {
        let grants =
            self.grants.iter().filter(|grant| grant.rights.contains(&right) && grant.place.followed().covers(real));
        grants.max_by_key(|grant| grant.place.path.as_os_str().len())
    }
}

/// Whether this is a jar that Maven or Gradle has fetched.
pub(crate) fn is_dependency(real: &Path) -> bool {
    let is_in_cache = |path: &str| path.contains("/.m2/repository/") || path.contains("/.gradle/caches/modules-2/");
    real.to_str().is_some_and(|path| path.ends_with(".jar") && is_in_cache(path))
}

/// The file rules together with what holds under every policy.
pub(crate) struct FileJudge<'p, 'o> {
    pub rules: &'p Files,
    pub policy: &'p Policy,
    /// See [`Policy::decide_for`].
    pub own: Option<&'o Path>,
}

impl<'p> FileJudge<'p, '_> {
    pub fn decide(&self, access: &FileAccess) -> Verdict<'p> {
        let operation = &access.operation;
        let Some((spelled, resolved)) =
            access.path.as_deref().and_then(|path| Some((path, access.resolve(self.known_real(path))?)))
        else {
            return self.refuse(operation, "the path leads to no certain file");
        };
        if resolved.climbs_after_link && resolved.links.iter().any(|link| is_replaceable(self.policy, link)) {
            return self.refuse(operation, "`..` follows a link that supervised code can replace");
        }
        self.judge(operation, spelled, &resolved.real, &resolved.links)
    }

    pub fn decide_as_spelled(&self, access: &FileAccess) -> Option<Verdict<'p>> {
        let path = access.path.as_deref().filter(|path| paths::is_plain(path))?;
        Some(self.judge(&access.operation, path, path, &[]))
    }

    /// Judges a path that leads through `links` to the file at `real`.
    pub fn judge(&self, operation: &Operation, spelled: &Path, real: &Path, links: &[PathBuf]) -> Verdict<'p> {
        let is_denied = |rule: &&DenyRule| {
            rule.0.covers(real)
                || rule.0.followed().covers(real)
                || links.iter().any(|link| rule.0.covers(link))
                || (operation.moves_a_tree() && rule.0.may_lie_in(real))
        };
        if let Some(rule) = self.rules.deny.iter().find(is_denied) {
            return Verdict::refused(Ground::Rule(rule));
        }
        if covers(Path::new("/proc"), real) && real.ends_with("mem") {
            return self.refuse(operation, "a process's memory is never open");
        }
        if let Some(refusal) = environment::closed_listing(self.policy, real) {
            return refusal;
        }
        match operation {
            Operation::Read => self.read(spelled, real),
            Operation::Write if real == Path::new("/dev/null") => {
                Verdict::Allow(Ground::Always("/dev/null keeps nothing"))
            }
            Operation::Write if !real.exists() => {
                self.change(Right::Overwrite, operation, real).or(|| self.change(Right::Create, operation, real))
            }
            Operation::Create | Operation::CreateTemporary => {
                match self.change(Right::Create, operation, real).or(|| self.change(Right::Overwrite, operation, real))
                {
                    Verdict::Deny(..) if real.is_dir() && !is_replaceable(self.policy, real) => {
                        Verdict::Allow(Ground::Always("the folder is there already"))
                    }
                    verdict => verdict,
                }
            }
            Operation::CreateSpecial => {
                self.refuse(operation, "supervised code cannot create symbolic links or devices")
            }
            Operation::MoveTo(name) | Operation::LinkAs(name) => self.rename(operation, spelled, real, name),
            _ => self.change(operation.right(), operation, real),
        }
    }

    /// The longest start of `path` that is known to hold no link, so that few parts are left to look at.
    fn known_real(&self, path: &Path) -> &Path {
        let granted = self.rules.grants.iter().map(|grant| grant.place.path.as_path());
        let candidates = granted.chain([self.policy.site.project_root.as_path()]).chain(self.own);
        candidates.filter(|real| covers(real, path)).max_by_key(|real| real.as_os_str().len()).unwrap_or(Path::new("/"))
    }

    fn read(&self, spelled: &Path, real: &Path) -> Verdict<'p> {
        let grant = self.rules.grant(Right::Read, real);
        let supervision = &self.policy.supervision;
        let is_foreign = |(rank, _): &&(usize, Place)| Some(*rank) != supervision.rank && !self.is_own_match(real);
        if let Some((_, location)) = supervision.everybody.first_over(real).filter(is_foreign) {
            return match grant.filter(|grant| location.covers(&grant.place.path) || grant.place == *location) {
                Some(grant) => Verdict::Allow(Ground::Rule(grant)),
                None => self.refuse(&Operation::Read, "another sandbox's code is read only by a rule that names it"),
            };
        }
        match grant {
            Some(grant) if self.unnamed(&grant.place.path, |place| covers(place, real)).is_none() => {
                Verdict::Allow(Ground::Rule(grant))
            }
            _ if self.temporary(real).is_some() => Verdict::Allow(TEMPORARY),
            _ if self.is_own(real) => {
                Verdict::Allow(Ground::Always("supervised code may read its own classes and resources"))
            }
            _ if self.is_public(spelled, real) => Verdict::Allow(Ground::Always(
                "anyone may read the JDK's files, entropy and the fetched jars of the class path",
            )),
            Some(_) => Verdict::refused(Ground::Always(OF_TESTS)),
            None => self.unmatched(Right::Read),
        }
    }

    /// One that passes `test`, among the folders that a rule opens only by naming them, and that a rule for `named` does not.
    pub fn unnamed(&self, named: &Path, test: impl Fn(&Path) -> bool) -> Option<PathBuf> {
        let Policy { site, supervision, .. } = self.policy;
        let is_hit = |place: &Path| test(place) && !covers(place, named);
        let is_trusted_folder = |entry: &Path| !supervision.covers_location(entry) && entry.is_dir();
        (site.test_folders().iter().find(|folder| is_hit(folder)).cloned())
            .or_else(|| site.class_path().find(|entry| is_hit(entry) && is_trusted_folder(entry)))
    }

    /// The temporary file or folder of this code's that is or holds `real`.
    fn temporary<'r>(&self, real: &'r Path) -> Option<&'r Path> {
        self.rules.has_temporary.then(|| self.policy.site.temporary.around(self.policy, self.own, real))?
    }

    fn is_own_match(&self, real: &Path) -> bool {
        self.own.is_some_and(|own| covers(own, real))
    }

    fn is_own(&self, real: &Path) -> bool {
        let supervision = &self.policy.supervision;
        let is_in_package = |entry: &Path| {
            let name = below(entry, real).and_then(Path::to_str).map(|name| name.replace('/', "."));
            name.is_some_and(|name| {
                supervision.covers_package(&name) && !supervision.except.iter().any(|class| class.matches(&name))
            })
        };
        self.is_own_match(real)
            || (supervision.covers_location(real) && !supervision.is_separate)
            || supervision.resources.iter().any(|folder| covers(folder, real))
            || (supervision.locations.is_empty() && self.policy.site.class_path().any(is_in_package))
    }

    fn is_public(&self, spelled: &Path, real: &Path) -> bool {
        let java_home = &self.policy.site.java_home;
        // Distributions link parts of the JDK into /etc, so the spelling counts too.
        covers(java_home, real)
            || (is_dependency(real) && self.policy.site.class_path().any(|entry| entry == real))
            || (covers(java_home, spelled) && paths::normalise(spelled) == spelled)
            || ["/dev/null", "/dev/random", "/dev/urandom"].iter().any(|device| real == Path::new(device))
    }

    fn change(&self, right: Right, operation: &Operation, real: &Path) -> Verdict<'p> {
        let site = &self.policy.site;
        let is_new_temporary =
            || *operation == Operation::CreateTemporary && self.rules.has_temporary && is_in_temp_dir(site, real);
        let temporary = || self.temporary(real).or_else(|| is_new_temporary().then_some(real));
        let by_rule = self.rules.grant(right, real).map(|grant| (grant.place.path.as_path(), Ground::Rule(grant)));
        let Some((named, ground)) = by_rule.or_else(|| Some((temporary()?, TEMPORARY))) else {
            return self.unmatched(right);
        };
        let is_hit = |kept: &Path| covers(kept, real) || (operation.moves_a_tree() && covers(real, kept));
        // With the project itself on the class path, a folder in it can still be granted. Just not for classes.
        let is_scratch = |entry: &Path| {
            covers(entry, &site.project_root)
                && !covers(named, entry)
                && real.extension().is_none_or(|extension| extension != "class")
        };
        let Supervision { locations, everybody, .. } = &self.policy.supervision;
        let is_code = |place: &Place| {
            let is_anothers_jar = real.extension().is_some_and(|it| it == "jar") && !locations.contains(place);
            (place.covers(real) || (operation.moves_a_tree() && place.may_lie_in(real)))
                && (place.is_pattern() || is_anothers_jar || !is_scratch(&place.path))
        };
        let is_kept = site.protected().any(is_hit)
            || site.is_old_audit_log(real)
            || is_hit(&site.java_home)
            || locations.iter().chain(everybody.first_over(real).map(|(_, place)| place)).any(is_code)
            || (operation.moves_a_tree() && everybody.has_any_in(real))
            || site.class_path().any(|entry| is_hit(entry) && !is_scratch(entry));
        if is_kept {
            return Verdict::refused(Ground::Always(
                "the policy, the audit log, the agent, the JDK and the class path never change",
            ));
        }
        if site.test_folders().iter().any(|folder| is_hit(folder) && !covers(folder, named)) {
            return temporary().map_or(Verdict::refused(Ground::Always(OF_TESTS)), |_| Verdict::Allow(TEMPORARY));
        }
        Verdict::Allow(ground)
    }

    /// Judges the old name of a file that gets the new one, `name`.
    fn rename(&self, operation: &Operation, spelled: &Path, real: &Path, name: &Path) -> Verdict<'p> {
        let verdict = self.change(operation.right(), operation, real);
        if !verdict.is_allowed() {
            return verdict;
        }
        if paths::holds_link(real) {
            return self.refuse(operation, "supervised code cannot move a symbolic link, or a folder that holds one");
        }
        let new = self.policy.site.real_path(name);
        let exposes = |grant: &Grant| {
            grant.rights.contains(&Right::Read) && (covers(&grant.place.path, &new) || covers(&new, &grant.place.path))
        };
        let is_exposed = self.rules.grants.iter().any(exposes) || self.temporary(&new).is_some();
        if is_exposed && !self.read(spelled, real).is_allowed() {
            return self.refuse(operation, "the new name would make an unreadable file readable");
        }
        verdict
    }

    fn unmatched(&self, right: Right) -> Verdict<'p> {
        Verdict::unmatched(self.rules.grants.iter().any(|grant| grant.rights.contains(&right)))
    }

    fn refuse(&self, operation: &Operation, why: &'static str) -> Verdict<'p> {
        match self.unmatched(operation.right()) {
            Verdict::Deny(reason, _) => Verdict::Deny(reason, Some(Ground::Always(why))),
            allowed => allowed,
        }
    }
}

impl<'p> Verdict<'p> {
    /// This verdict, unless it is a denial and the `other` is not.
    fn or(self, other: impl FnOnce() -> Self) -> Self {
        if self.is_allowed() { self } else { Some(other()).filter(Self::is_allowed).unwrap_or(self) }
    }
}

impl Display for Grant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let actions: Vec<&str> = self.rights.iter().map(|right| right.action()).collect();
        write!(f, "{}: {}", actions.join(", "), self.place)
    }
}

impl Display for DenyRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "deny: {}", self.0)
    }
}
