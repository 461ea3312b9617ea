//! The agent's life: from being loaded to the JVM's end.

use std::env;
use std::error::Error;
use std::ffi::{CStr, OsStr};
use std::path::PathBuf;
use std::sync::Arc;

use ares_policy::audit::Folders;
use ares_policy::rules::supervision::{ClassPattern, Supervision};
use ares_policy::{Policy, Site};

use crate::attribution::{classes, logging, marks};
use crate::audit::AuditLog;
use crate::hooks::{breakpoints, gates};
use crate::jvmti::vm::{self, Event};
use crate::jvmti::{self, Class, Env, Method, os};
use crate::options::{Mode, Options};
use crate::state::{self, Agent, agent};
use crate::{bridge, guards, log};

/// How the main classes of build tools start. `ares run` reaches their JVMs too, and no supervised code runs there.
const BUILD_TOOLS: &[&str] = &[
    "org.codehaus.plexus.classworlds.launcher.",
    "org.apache.maven.wrapper.",
    "org.apache.tools.ant.launch.",
    "org.gradle.launcher.",
    "org.gradle.wrapper.",
    // With a toolchain, Gradle probes each JDK, and compiles in a worker. Tests run in a 'Gradle Test Executor'.
    "JavaProbe",
    "worker.org.gradle.process.internal.worker.GradleWorkerMain 'Gradle Worker Daemon ",
    "org.jetbrains.kotlin.daemon.",
    "jdk.compiler/",
    "jdk.jartool/",
    "jdk.javadoc/",
];
/// How the names of the jars start that `java -jar` runs as a build tool.
const BUILD_TOOL_JARS: &[&str] = &["gradle-wrapper.jar", "gradle-gradle-cli-main-", "gradle-launcher-"];

/// Reads the options and the policy. Whatever is wrong with them stops the JVM here, before `main`.
pub fn load(options: &OsStr) {
    try_load(options).unwrap_or_else(|cause| log::stop(cause));
}

/// `ares run` around a build that names the agent itself loads it twice, and its own options come first.
pub fn load_again(options: &OsStr) {
    match state::installed() {
        Some(agent) if agent.options.is_launched => {
            log::warn(format_args!(
                "the options of `ares run` are used, and the build's own (`{}`) are not",
                options.display()
            ));
        }
        Some(agent) if Options::parse(options).is_ok_and(|again| again == agent.options) => {}
        Some(_) => log::stop("the agent is named twice with different options, and only one policy can be active"),
        None => load(options),
    }
}

fn try_load(options: &OsStr) -> Result<(), Box<dyn Error>> {
    let options = Options::parse(options)?;
    if options.is_launched && is_build_tool() {
        return Ok(());
    }
    if vm::release() < 17 {
        return Err(format!("JDK 17 or later is needed, and this is JDK {}", vm::release()).into());
    }
    let site = Arc::new(site()?);
    let mut policy = match &options.policy {
        Some(file) => Policy::load(file, site.clone())?,
        None => Policy::empty(site.clone()),
    };
    if !policy.enabled {
        policy.unenforced.iter().for_each(log::warn);
        return Ok(());
    }
    if policy.supervision.locations.is_empty() && policy.supervision.packages.is_empty() {
        return Err(format!(
            "nobody to supervise: the policy has no `supervise.locations` or `supervise.packages`, \
             and there is no target/classes or build/classes/*/main in {}",
            site.project_root.display()
        )
        .into());
    }
    supervise_linked_entries(&mut policy.supervision, &site);
    let open_log = |file: &PathBuf| {
        let folders = (options.mode == Mode::Audit).then(|| Folders::of(&site));
        AuditLog::open(file, folders).map_err(|cause| format!("cannot open the audit log {}: {cause}", file.display()))
    };
    let audit = options.audit.as_ref().map(open_log).transpose()?;
    let kept = options.policy.iter().chain(&options.audit).cloned().chain(os::library_path());
    // `ares run` names a file through /proc if its path holds a comma, and only the kernel can follow that.
    let real = |path: PathBuf| path.canonicalize().unwrap_or_else(|_| site.real_path(&path));
    site.protected().extend(&kept.map(real).collect::<Vec<_>>());
    if options.mode == Mode::Audit {
        log::warn("mode=audit: denials are recorded, and nothing is blocked");
    }
    os::link_libjava(&site.java_home)?;
    vm::add_capabilities()?;
    Agent::install(options, policy, audit);
    Ok([Event::NativeBind, Event::Init, Event::Death].into_iter().try_for_each(vm::enable)?)
}

fn is_build_tool() -> bool {
    // `java -version`, with which build tools probe a JDK, has no command.
    let Some(command) = vm::property(c"sun.java.command").filter(|command| !command.is_empty()) else { return true };
    let command = command.to_string_lossy();
    let jar =
        vm::property(c"java.class.path").map(PathBuf::from).filter(|jar| command.starts_with(&*jar.to_string_lossy()));
    let jar = jar.as_deref().and_then(|jar| jar.file_name()?.to_str()).unwrap_or_default();
    BUILD_TOOLS.iter().any(|tool| command.starts_with(tool)) || BUILD_TOOL_JARS.iter().any(|tool| jar.starts_with(tool))
}

fn site() -> Result<Site, Box<dyn Error>> {
    let path = |name: &CStr| vm::property(name).map(PathBuf::from);
    let project_root = env::current_dir().map_err(|cause| format!("cannot find the working directory: {cause}"))?;
    let mut site = Site::new(
        project_root,
        path(c"java.home").ok_or(jvmti::Error::Missing("java.home"))?,
        path(c"user.home").or_else(os::user_home).or_else(env::home_dir).unwrap_or_else(|| "?".into()),
        path(c"java.io.tmpdir").unwrap_or_else(|| "/tmp".into()),
    );
    site.asks_resolver = path(c"jdk.net.hosts.file").is_none();
    site.class_path().extend(&class_path().into_iter().map(|entry| site.real_path(entry)).collect::<Vec<_>>());
    Ok(site)
}

/// The folders and jars on the JVM's command line, as they are spelled there.
fn class_path() -> Vec<PathBuf> {
    let lists = [c"java.class.path", c"jdk.module.path", c"jdk.boot.class.path.append"].map(vm::property);
    lists.iter().flatten().filter(|list| !list.is_empty()).flat_map(env::split_paths).collect()
}

/// A jar that is linked into a supervised folder is supervised. The JVM resolves the link before any loader sees it.
fn supervise_linked_entries(supervision: &mut Supervision, site: &Site) {
    for entry in class_path().into_iter().filter(|entry| entry.is_symlink()) {
        let real = site.real_path(&entry);
        if !supervision.covers_location(&real) && supervision.leads_through(&entry, site) {
            supervision.locations.push(real);
        }
    }
}

/// Sets the breakpoints, and begins to enforce.
pub fn init(env: Env<'_>) {
    try_init(env).unwrap_or_else(|cause| log::stop(cause));
}

fn try_init(env: Env<'_>) -> jvmti::Result<()> {
    if breakpoints::enable().is_err() {
        log::warn(
            "a debugger holds the JVM's breakpoints, so only gates guard this run: commands, files, the network, \
             platform threads and exit are guarded; reflection, Unsafe, foreign functions and virtual threads are not",
        );
    }
    agent().activate(Arc::clone(&agent().policy()));
    [Event::ClassLoad, Event::ClassPrepare].into_iter().try_for_each(vm::enable)?;
    for class in env.loaded_classes()? {
        // Another agent may have loaded supervised classes already.
        class_loaded(&class);
        if class.is_prepared()? {
            class_prepared(&class);
        }
    }
    gates::prove_on_unknown_jdk(env);
    Ok(())
}

pub fn class_loaded(class: &Class<'_>) {
    classes::on_load(class);
}

pub fn class_prepared(class: &Class<'_>) {
    let hooked = class.internal_name().and_then(|name| {
        logging::on_prepare(&name);
        gates::require(class, &name)?;
        breakpoints::set_in(class, &name)?;
        bridge::on_prepare(class, &name)?;
        guards::raw_memory::on_prepare(class, &name)
    });
    match hooked {
        Err(cause) if !cause.is_after_death() => {
            log::stop(format_args!("cannot guard {}: {cause}", class.name().unwrap_or_default()))
        }
        _ => {}
    }
}

pub fn breakpoint(env: Env<'_>, method: Method, location: i64) {
    bridge::on_breakpoint(env, method, location);
    if location == 0 && !env.has_exception() {
        breakpoints::on_entry(env, method);
    }
}

/// The last event. Daemon threads run on after it, but no breakpoint fires, no native method gets its gate, and no
/// stack can be read. So they are stopped here, a moment before the JVM would stop them itself.
pub fn death(env: Env<'_>) {
    let agent = agent();
    if state::has_supervised_class() {
        // It fails beside a debugger, and the run has been told that it is weaker.
        let _ = env.suspend_other_threads(|thread| marks::of(thread).is_ok_and(|mark| mark.is_none()));
    }
    if let Some(audit) = &agent.audit {
        audit.close();
    }
    if !state::has_supervised_class() {
        log::warn(format_args!(
            "no supervised class was loaded, so nothing was guarded. Looked for classes in {}",
            wanted(&agent.supervision)
        ));
    }
}

fn wanted(supervision: &Supervision) -> String {
    let locations = supervision.locations.iter().map(|location| location.display().to_string());
    let packages =
        supervision.packages.iter().map(ClassPattern::as_str).map(|package| format!("the package {package}"));
    locations.chain(packages).collect::<Vec<_>>().join(", ")
}
