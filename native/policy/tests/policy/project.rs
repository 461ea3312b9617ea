//! A project in a temporary folder.

use std::ffi::OsString;
use std::fs;
use std::net::IpAddr;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ares_policy::{Policy, Reason, Request, Site, Variables};
use tempfile::TempDir;

/// An Ares 2 policy that allows nothing.
pub const ARES2: &str = "\
thisPolicyFileCompliesToThePolicyVersion: 1
regardingTheSupervisedCode:
  theFollowingProgrammingLanguageConfigurationIsUsed: JAVA_USING_MAVEN_WALA_AND_ASPECTJ
  theSupervisedCodeUsesTheFollowingPackage: de.student
  theFollowingClassesAreTestClasses: [de.student.SortTest]
  theFollowingResourceAccessesArePermitted:
    regardingFileSystemInteractions: []
    regardingNetworkConnections: []
    regardingCommandExecutions: []
    regardingThreadCreations: []
    regardingPackageImports: []
    regardingTimeouts: []
";

/// [`ARES2`] with these entries in the list whose key ends in `list`.
pub fn ares2(list: &str, entries: &str) -> String {
    assert!(ARES2.contains(&format!("{list}: []")));
    ARES2.replace(&format!("{list}: []"), &format!("{list}: [{entries}]"))
}

fn variable(name: &str) -> Option<OsString> {
    let all = [("app.home", "app"), ("BROKER", "192.0.2.1"), ("empty", ""), ("star", "*")];
    all.iter().find(|(known, _)| *known == name).map(|(_, value)| value.into())
}

pub struct Project {
    _folder: TempDir,
    pub site: Arc<Site>,
}

impl Project {
    /// Makes each entry: `folder/`, `link -> target` or an executable file.
    pub fn with(entries: &[&str]) -> Self {
        let folder = TempDir::new().unwrap();
        let real = folder.path().canonicalize().unwrap();
        let [root, jdk, home, temp] = ["project", "jdk", "home", "tmp"].map(|name| real.join(name));
        fs::create_dir(&root).unwrap();
        for entry in entries {
            let (name, target) = entry.split_once(" -> ").map_or((*entry, None), |(name, to)| (name, Some(to)));
            let path = root.join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            match target {
                Some(target) => symlink(target, path),
                None if name.ends_with('/') => fs::create_dir_all(path),
                None => fs::write(&path, "").and_then(|()| fs::set_permissions(path, PermissionsExt::from_mode(0o755))),
            }
            .unwrap();
        }
        let mut site = Site::new(root, jdk, home, temp);
        (site.properties, site.environment) = (Variables::new(variable), Variables::new(variable));
        Self { _folder: folder, site: Arc::new(site) }
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.site.project_root.join(relative)
    }

    #[track_caller]
    pub fn policy(&self, text: &str) -> Policy {
        Policy::parse(text, Path::new("policy.yaml"), self.site.clone()).unwrap_or_else(|error| panic!("{error}"))
    }

    #[track_caller]
    pub fn error(&self, text: &str) -> String {
        Policy::parse(text, Path::new("policy.yaml"), self.site.clone()).expect_err(text).to_string()
    }
}

/// A policy in its project, and the claims that can be made about it.
pub struct Judge {
    pub project: Project,
    pub policy: Policy,
}

impl Judge {
    #[track_caller]
    pub fn new(entries: &[&str], policy: &str) -> Self {
        let project = Project::with(entries);
        Self { policy: project.policy(policy), project }
    }

    /// The same, for one of the policy's sandboxes.
    pub fn in_sandbox(self, name: &str) -> Self {
        let policy = self.policy.sandboxes().find(|sandbox| sandbox.name == name).unwrap().clone();
        Self { policy, ..self }
    }

    #[track_caller]
    pub fn allows(&self, request: impl Ask) {
        let request = request.at(&self.project);
        let verdict = self.policy.decide(&request, localhost_only);
        assert!(verdict.is_allowed(), "{verdict:?} for {request:?}");
    }

    #[track_caller]
    pub fn denies(&self, request: impl Ask) -> Reason {
        let request = request.at(&self.project);
        let verdict = self.policy.decide(&request, localhost_only);
        let Some(reason) = verdict.reason() else { panic!("{verdict:?} for {request:?}") };
        reason
    }
}

fn localhost_only(name: &str) -> Vec<IpAddr> {
    Vec::from_iter((name == "localhost").then_some(IpAddr::from([127, 0, 0, 1])))
}

/// A request that may need to know where the project is.
pub trait Ask {
    fn at(self, project: &Project) -> Request;
}

impl Ask for Request {
    fn at(self, _: &Project) -> Request {
        self
    }
}
