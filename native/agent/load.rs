//! What the agent does when it is loaded, before any Java code runs.

use std::env;
use std::error::Error;
use std::ffi::{CStr, CString, OsStr};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ares_jvm::os;
use ares_jvm::vm::{self, Event};
use ares_policy::audit::Folders;
use ares_policy::roles::Roles;
use ares_policy::{Policy, Site, Variables};

use crate::agent::Agent;
use crate::audit::AuditLog;
use crate::options::{Mode, Options};
use crate::sandboxes::Sandboxes;
use crate::watch::{Condition, Watch};
use crate::{build_tools, enforce, locations, log};

/// Reads the options and the policy. None if this JVM is to be left alone.
pub fn agent(options: &OsStr) -> Result<Option<Agent>, Box<dyn Error>> {
    let options = Options::parse(options)?;
    if options.is_launched && build_tools::is_this_jvm() {
        return Ok(None);
    }
    if vm::release() < 17 {
        return Err(format!("JDK 17 or later is needed, and this is JDK {}", vm::release()).into());
    }
    let site = Arc::new(site(&options)?);
    let policy = match &options.policy {
        Some(file) => Policy::load(file, site.clone())?,
        None => Policy::empty(site.clone()),
    };
    if !policy.enabled {
        policy.unenforced.iter().for_each(log::warn);
        return Ok(None);
    }
    locations::require_somebody(&policy)?;
    locations::report_empty(&policy);
    let open_log = |file: &PathBuf| {
        let folders = (options.mode == Mode::Audit).then(|| Folders::of(&site));
        AuditLog::open(file, folders).map_err(|cause| format!("cannot open the audit log {}: {cause}", file.display()))
    };
    let audit = options.audit.as_ref().map(open_log).transpose()?;
    let kept = options.policy.iter().chain(&options.audit).cloned().chain(os::library::own_path());
    site.protected().extend(&kept.map(|path| real_path(&site, &path)).collect::<Vec<_>>());
    if options.mode == Mode::Audit {
        log::warn("mode=audit: denials are recorded, and nothing is blocked");
    }
    os::library::link_libjava()?;
    // They cost the compiler some optimisations, which a host would notice.
    let wants_breakpoints = options.breakpoints.unwrap_or(policy.named.is_empty());
    vm::add_capabilities(wants_breakpoints)?;
    [Event::NativeBind, Event::Init, Event::Death].into_iter().try_for_each(vm::enable)?;
    let watch = Watch::default();
    // A host may stop a sandbox whose sockets were opened before it first used the API.
    if !policy.named.is_empty() || policy.memory.is_some() {
        watch.note(Condition::Runs);
    }
    let (confine, (threads, kernel, has_named_lacks)) = (policy.strictest_confine(), Default::default());
    let roles = Roles::of(&policy)?;
    let sandboxes = Sandboxes::new(policy, &watch, enforce::is_guarded);
    let agent =
        Agent { options, wants_breakpoints, site, sandboxes, watch, audit, roles, threads, kernel, has_named_lacks };
    enforce::require_kernel(&agent, confine)?;
    Ok(Some(agent))
}

fn site(options: &Options) -> Result<Site, Box<dyn Error>> {
    let path = |name: &CStr| vm::property(name).map(PathBuf::from);
    let project_root = env::current_dir().map_err(|cause| format!("cannot find the working directory: {cause}"))?;
    let mut site = Site::new(
        project_root,
        path(c"java.home").ok_or(ares_jvm::Error::Missing("java.home"))?,
        path(c"user.home").or_else(os::user_home).or_else(env::home_dir).unwrap_or_else(|| "?".into()),
        path(c"java.io.tmpdir").unwrap_or_else(|| "/tmp".into()),
    );
    site.properties = Variables::new(|name| vm::property(&CString::new(name).ok()?));
    site.audit_log = options.audit.as_ref().map(|path| real_path(&site, path));
    site.enforces_imports = !options.ignores_imports;
    site.named_test_folders = options.test_folders.iter().map(|path| site.real_path(path)).collect();
    site.confine = options.confine;
    site.main_output = options.main_output.iter().map(|path| site.real_path(path)).collect();
    site.class_path().extend(&class_path().into_iter().map(|entry| site.real_path(entry)).collect::<Vec<_>>());
    Ok(site)
}

/// `ares run` names a file by its descriptor if its path holds a comma, and only the kernel can follow that.
fn real_path(site: &Site, path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| site.real_path(path))
}

/// The folders and jars on the JVM's command line, as they are spelled there.
fn class_path() -> Vec<PathBuf> {
    let lists = [c"java.class.path", c"jdk.module.path", c"jdk.boot.class.path.append"].map(vm::property);
    lists.iter().flatten().filter(|list| !list.is_empty()).flat_map(env::split_paths).collect()
}
