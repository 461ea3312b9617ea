//! The surroundings in which a policy is read and applied.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{env, fmt};

use arc_swap::ArcSwap;

use crate::confinement::{Confine, SystemPart};
use crate::rules::temporary::TemporaryFiles;

/// The folders of one JVM. Every policy that the JVM applies shares them.
#[derive(Debug)]
pub struct Site {
    /// The working directory, free of symbolic links: `${PROJECT_ROOT}`.
    pub project_root: PathBuf,
    /// `${java.home}`.
    pub java_home: PathBuf,
    /// `${user.home}`.
    pub user_home: PathBuf,
    /// `${java.io.tmpdir}`.
    pub temp_dir: PathBuf,
    /// The real paths of the build's main output, if the build tool has named them.
    pub main_output: Vec<PathBuf>,
    /// The real paths of the tests' sources and reports, if the build tool has named them.
    pub named_test_folders: Vec<PathBuf>,
    /// The temporary files that have been made for supervised code.
    pub temporary: TemporaryFiles,
    /// Whether Ares 2's `regardingPackageImports` holds.
    pub enforces_imports: bool,
    /// How the commands of a policy in Ares 2's format are confined, which has no key for that.
    pub confine: Confine,
    /// Gives `${property.NAME}`.
    pub properties: Variables,
    /// Gives `${env.NAME}`.
    pub environment: Variables,
    /// The real path of the audit log.
    pub audit_log: Option<PathBuf>,
    class_path: PathSet,
    protected: PathSet,
    system_part: OnceLock<SystemPart>,
    test_folders: OnceLock<Vec<PathBuf>>,
}

impl Site {
    /// A site with nothing on its class path.
    pub fn new(project_root: PathBuf, java_home: PathBuf, user_home: PathBuf, temp_dir: PathBuf) -> Self {
        Self {
            project_root,
            java_home,
            user_home,
            temp_dir,
            main_output: Vec::new(),
            named_test_folders: Vec::new(),
            temporary: TemporaryFiles::default(),
            enforces_imports: true,
            confine: Confine::default(),
            properties: Variables::new(|_| None),
            environment: Variables::new(|name| env::var_os(name)),
            audit_log: None,
            class_path: PathSet::default(),
            protected: PathSet::default(),
            system_part: OnceLock::new(),
            test_folders: OnceLock::new(),
        }
    }

    /// The folders and jars from which trusted loaders take classes.
    pub fn class_path(&self) -> &PathSet {
        &self.class_path
    }

    /// The other files that no policy can make writable: policies, the audit log and the agent.
    pub fn protected(&self) -> &PathSet {
        &self.protected
    }

    /// Whether this real path has a name that `logrotate` gives an old audit log: `NAME.1`, `NAME-20260102.gz`.
    pub fn is_old_audit_log(&self, real: &Path) -> bool {
        let rest = |log: &PathBuf| real.as_os_str().as_encoded_bytes().strip_prefix(log.as_os_str().as_encoded_bytes());
        matches!(self.audit_log.as_ref().and_then(rest), Some([b'.' | b'-', b'0'..=b'9', ..]))
    }

    /// The real paths of the tests' sources and reports, which a rule opens only by naming them.
    pub fn test_folders(&self) -> &[PathBuf] {
        self.test_folders.get_or_init(|| crate::test_folders::find(self))
    }

    pub(crate) fn system_part(&self) -> &SystemPart {
        self.system_part.get_or_init(|| SystemPart::find(&self.java_home))
    }

    /// The real path of `path`, which may be relative to the project and need not exist.
    pub fn real_path(&self, path: impl AsRef<Path>) -> PathBuf {
        let spelled = self.project_root.join(path);
        crate::paths::resolve_below(&self.project_root, &spelled).map_or(spelled, |resolved| resolved.real)
    }
}

/// Gives the value for a name.
pub struct Variables(Box<ValueOf>);

type ValueOf = dyn Fn(&str) -> Option<OsString> + Send + Sync;

impl Variables {
    /// Those that `value_of` knows.
    pub fn new(value_of: impl Fn(&str) -> Option<OsString> + Send + Sync + 'static) -> Self {
        Self(Box::new(value_of))
    }

    pub(crate) fn get(&self, name: &str) -> Option<OsString> {
        self.0(name)
    }
}

impl fmt::Debug for Variables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Variables")
    }
}

/// Real paths, added to while the JVM runs and read without a lock.
#[derive(Debug, Default)]
pub struct PathSet(ArcSwap<Vec<PathBuf>>);

impl PathSet {
    /// Adds those of `paths` that are new.
    pub fn extend(&self, paths: &[PathBuf]) {
        self.0.rcu(|known| {
            let new = paths.iter().filter(|path| !known.contains(path));
            Arc::new(known.iter().chain(new).cloned().collect::<Vec<_>>())
        });
    }

    /// All of them, as they are now.
    pub fn to_vec(&self) -> Vec<PathBuf> {
        Vec::clone(&self.0.load())
    }

    /// The first for which `test` holds.
    pub fn find(&self, test: impl Fn(&Path) -> bool) -> Option<PathBuf> {
        self.0.load().iter().find(|path| test(path)).cloned()
    }

    /// Whether `test` holds for any of the paths.
    pub fn any(&self, mut test: impl FnMut(&Path) -> bool) -> bool {
        self.0.load().iter().any(|path| test(path))
    }
}
