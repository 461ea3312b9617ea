//! Describes a JVM and its project, and starts it.

use std::fs;
use std::ops::RangeInclusive;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use crate::fixtures::Area;
use crate::jdk::{FAST_START, need_jdk};
use crate::tool_server::run_tool;
use crate::{Jdk, Run, agent, copy_tree, jdks, skip, succeed};

const NOBODY: u32 = 65534;

/// The flag for a debugger's agent that waits for nobody, on a free loopback port.
pub const DEBUGGER: &str = "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,quiet=y,address=127.0.0.1:0";

type Preparation = Arc<dyn Fn(&Path) + Send + Sync>;

/// How to start a JVM. Each start gets a fresh project as its working directory.
///
/// The project holds the fixtures, `policy.yaml`, an empty `marks/`, and `tmp/` and `home/`, which are
/// `java.io.tmpdir` and `user.home`. In flags, arguments and environment values, `{root}` stands for its path.
#[derive(Clone)]
#[must_use]
pub struct Jvm {
    /// The JDK that it runs on.
    pub jdk: &'static Jdk,
    area: Area,
    class: String,
    class_path: Vec<String>,
    has_agent: bool,
    options: Vec<String>,
    flags_before_agent: Vec<String>,
    flags: Vec<String>,
    fast_start: bool,
    drops_root: bool,
    verifies_stacks: bool,
    pub(crate) tries_every_setting: bool,
    environment: Vec<(String, String)>,
    preparations: Vec<Preparation>,
    limit: Duration,
}

impl Jvm {
    /// One for each JDK, with the fixtures of `area`, the agent and no policy file.
    pub fn each(area: &str) -> Vec<Self> {
        let Some(area) = Area::compile(area) else { return Vec::new() };
        let jvm = |jdk| Self {
            jdk,
            area: area.clone(),
            class: String::new(),
            class_path: vec!["target/test-classes".into(), "target/classes".into()],
            has_agent: true,
            options: Vec::new(),
            flags_before_agent: Vec::new(),
            flags: Vec::new(),
            fast_start: true,
            drops_root: false,
            verifies_stacks: std::env::var_os("ARES_TEST_VERIFY_STACKS").is_some(),
            tries_every_setting: false,
            environment: Vec::new(),
            preparations: Vec::new(),
            limit: Duration::from_secs(120),
        };
        jdks().iter().map(jvm).collect()
    }

    /// Those of [`Self::each`] from `release` on. Says loudly if there is none.
    pub fn since(release: u32, area: &str) -> Vec<Self> {
        Self::among(&(release..=u32::MAX), area)
    }

    /// Those of [`Self::each`] up to `release`. Says loudly if there is none.
    pub fn until(release: u32, area: &str) -> Vec<Self> {
        Self::among(&(0..=release), area)
    }

    fn among(releases: &RangeInclusive<u32>, area: &str) -> Vec<Self> {
        need_jdk(releases, "it");
        Self::each(area).into_iter().filter(|jvm| releases.contains(&jvm.jdk.release)).collect()
    }

    /// Those of [`Self::each`] that can run without root's rights, as `nobody` if need be. Says loudly if there is none.
    pub fn unprivileged(area: &str) -> Vec<Self> {
        let drops_root = rustix::process::geteuid().is_root();
        let is_open_to_all = |folder: &Path| folder.metadata().is_ok_and(|it| it.mode() & 0o001 != 0);
        let can_run = |jvm: &Self| !drops_root || jvm.jdk.home.ancestors().all(is_open_to_all);
        let jvms: Vec<_> = Self::each(area).into_iter().filter(can_run).map(|jvm| Self { drops_root, ..jvm }).collect();
        if jvms.is_empty() {
            skip("every JDK lies where only root can reach it");
        }
        jvms
    }

    /// For what hardly depends on the JDK: the last of [`Self::each`], or all if `ARES_TEST_EVERY_JDK` is set.
    pub fn some(area: &str) -> Vec<Self> {
        Self::each(area).into_iter().filter(Self::is_among_some).collect()
    }

    /// Whether [`Self::some`] has its JDK.
    pub fn is_among_some(&self) -> bool {
        Some(self.jdk) == jdks().last() || std::env::var_os("ARES_TEST_EVERY_JDK").is_some()
    }

    /// The last of [`Self::each`], for what does not depend on the JDK.
    pub fn newest(area: &str) -> Self {
        Self::each(area).pop().expect("an area with jars needs `Jvm::each`")
    }

    /// The class of routes that are named by their method alone.
    pub fn class(self, class: &str) -> Self {
        Self { class: class.into(), ..self }
    }

    /// Writes `policy.yaml` and gives it to the agent.
    pub fn policy(mut self, yaml: &str) -> Self {
        self.options.retain(|option| option != "policy.yaml");
        self.options.insert(0, "policy.yaml".into());
        self.file("policy.yaml", yaml)
    }

    /// Adds an option for the agent, such as `lang=de`.
    pub fn option(mut self, option: &str) -> Self {
        self.options.push(option.into());
        self
    }

    /// The agent compares each answer of its stack check with JVMTI's, and stops the JVM if that finds more.
    pub fn verifying_stacks(self) -> Self {
        Self { verifies_stacks: true, ..self }
    }

    /// Its claims must also hold beside a debugger, after a native agent's retransformation, and with `breakpoints=off`.
    pub fn in_every_setting(self) -> Self {
        Self { tries_every_setting: true, ..self }
    }

    /// The same JVM with no agent.
    pub fn without_agent(&self) -> Self {
        Self { has_agent: false, ..self.clone() }
    }

    /// Adds a JVM flag after the agent's.
    pub fn flag(mut self, flag: &str) -> Self {
        self.flags.push(flag.into());
        self
    }

    /// Adds a JVM flag before the agent's.
    pub fn flag_before_agent(mut self, flag: &str) -> Self {
        self.flags_before_agent.push(flag.into());
        self
    }

    /// Leaves out the flags for a fast start: C1 alone, SerialGC and no performance data.
    pub fn with_default_tuning(self) -> Self {
        Self { fast_start: false, ..self }
    }

    /// Replaces the class path. The area's jars still follow it.
    pub fn class_path(self, entries: &[&str]) -> Self {
        Self { class_path: entries.iter().map(|&entry| entry.into()).collect(), ..self }
    }

    /// Sets an environment variable.
    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.environment.push((name.into(), value.into()));
        self
    }

    /// How long it may run before the test fails as hung. The default is two minutes.
    pub fn limit(self, limit: Duration) -> Self {
        Self { limit, ..self }
    }

    /// Has `prepare` called with the project's root before each start.
    pub fn prepare(mut self, prepare: impl Fn(&Path) + Send + Sync + 'static) -> Self {
        self.preparations.push(Arc::new(prepare));
        self
    }

    /// Makes something at `path` in the project, after the folders above it.
    fn make(self, path: &str, make: impl Fn(&Path) -> std::io::Result<()> + Send + Sync + 'static) -> Self {
        let path = path.to_owned();
        self.prepare(move |root| {
            let path = root.join(&path);
            let made = fs::create_dir_all(path.parent().unwrap_or(root)).and_then(|()| make(&path));
            made.unwrap_or_else(|error| panic!("cannot make {}: {error}", path.display()));
        })
    }

    /// Puts a file in the project.
    pub fn file(self, path: &str, content: impl AsRef<[u8]>) -> Self {
        let content = content.as_ref().to_owned();
        self.make(path, move |path| fs::write(path, &content))
    }

    /// Puts an executable shell script in the project.
    pub fn script(self, path: &str, body: &str) -> Self {
        let jvm = self.file(path, format!("#!/bin/sh\n{body}\n"));
        jvm.make(path, |path| fs::set_permissions(path, fs::Permissions::from_mode(0o755)))
    }

    /// Puts a folder in the project.
    pub fn folder(self, path: &str) -> Self {
        self.make(path, |path| fs::create_dir_all(path))
    }

    /// Puts a symbolic link in the project.
    pub fn link(self, path: &str, target: &str) -> Self {
        let target = target.to_owned();
        self.make(path, move |path| symlink(&target, path))
    }

    /// Packs one of the project's folders into a jar at `path`. Its `META-INF/MANIFEST.MF`, if any, is the manifest.
    pub fn jar(self, path: &str, folder: &str) -> Self {
        let (jar, folder) = (path.to_owned(), folder.to_owned());
        self.make(path, |_| Ok(())).prepare(move |root| {
            let mut tool = Command::new("jar");
            tool.args(["--create", "--no-manifest", "--file"]).arg(root.join(&jar));
            run_tool(tool.arg("-C").arg(root.join(&folder)).arg("."));
        })
    }

    /// Calls the routes in order, in one JVM. See [`crate::Route`] for how they are written.
    pub fn run(&self, routes: &[&str]) -> Run {
        self.launch(&[&["ares.harness.Driver", "{root}/../outcomes", &self.class], routes].concat())
    }

    /// Starts `java` with `arguments` after the flags and the class path: a main class, `-jar` or `--module`.
    pub fn launch(&self, arguments: &[&str]) -> Run {
        let folder = tempfile::Builder::new().prefix("ares-test-").tempdir().expect("a temporary folder");
        let root = folder.path().canonicalize().expect("it exists").join("project");
        for name in ["marks", "tmp", "home"] {
            fs::create_dir_all(root.join(name)).expect("the project is writable");
        }
        for part in self.area.parts.iter().filter(|part| part.release <= self.jdk.release) {
            copy_tree(&part.classes, &root.join(&part.place_in_project)).expect("the project is writable");
        }
        self.preparations.iter().for_each(|prepare| prepare(&root));

        let expand = |text: &str| text.replace("{root}", &root.to_string_lossy());
        let mut java = self.jdk.tool("java");
        java.current_dir(&root).envs(self.environment.iter().map(|(name, value)| (name, expand(value))));
        let mut library = self.has_agent.then(|| agent().to_owned());
        if self.drops_root {
            // The checkout may lie in root's home.
            let copy = root.with_file_name("libares.so");
            library = library.map(|original| fs::copy(original, &copy).map(|_| copy).expect("the folder is writable"));
            succeed(Command::new("chown").arg("-R").arg(NOBODY.to_string()).arg(folder.path()));
            java.uid(NOBODY).gid(NOBODY);
        }
        java.args(
            self.all_flags(library.as_deref()).iter().map(String::as_str).chain(arguments.iter().copied()).map(expand),
        );
        Run::of(java, self.limit, folder, root)
    }

    fn all_flags(&self, library: Option<&Path>) -> Vec<String> {
        let mut flags = vec!["-Djava.io.tmpdir={root}/tmp".to_owned(), "-Duser.home={root}/home".to_owned()];
        if self.fast_start {
            flags.extend(FAST_START.map(str::to_owned));
        }
        flags.extend_from_slice(&self.flags_before_agent);
        if let Some(library) = library {
            let verify = self.verifies_stacks.then(|| "stack-check=verify".to_owned());
            let options: Vec<_> = self.options.iter().cloned().chain(verify).collect();
            let equals = if options.is_empty() { "" } else { "=" };
            flags.push(format!("-agentpath:{}{equals}{}", library.display(), options.join(",")));
        }
        flags.extend_from_slice(&self.flags);
        let jars = self.area.jars.iter().map(|jar| jar.display().to_string());
        flags.extend(["-cp".to_owned(), self.class_path.iter().cloned().chain(jars).collect::<Vec<_>>().join(":")]);
        flags
    }
}
