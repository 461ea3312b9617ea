//! The surroundings in which a policy is read and applied.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use arc_swap::ArcSwap;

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
    /// Whether Ares 2's `regardingPackageImports` holds.
    pub enforces_imports: bool,
    class_path: PathSet,
    protected: PathSet,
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
            enforces_imports: false,
            class_path: PathSet::default(),
            protected: PathSet::default(),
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

    /// The real path of `path`, which may be relative to the project and need not exist.
    pub fn real_path(&self, path: impl AsRef<Path>) -> PathBuf {
        let spelled = self.project_root.join(path);
        crate::paths::resolve_below(&self.project_root, &spelled).map_or(spelled, |resolved| resolved.real)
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

    /// Whether `test` holds for any of the paths.
    pub fn any(&self, mut test: impl FnMut(&Path) -> bool) -> bool {
        self.0.load().iter().any(|path| test(path))
    }
}
