//! Keeps a submission's resources from configuring the test run. They lie on the class path that JUnit searches, and
//! could drop tests, swallow failures or switch the extension off. This holds without the extension too.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, fs};

use ares_policy::paths::covers;
use ares_policy::rules::supervision::Supervision;

use crate::attribution::{self, names_in_jar};
use crate::guards::file;
use crate::hooks::{Call, Hook, Outcome, gate};
use crate::jvmti::{Class, Result, vm};
use crate::log;
use crate::state::Topic::Always;
use crate::state::agent;

/// A class loader asks this before it offers a file in a folder as a resource.
pub const HOOKS: &[Hook] = &[gate(Always, "java/io/UnixFileSystem", "getBooleanAttributes0(Ljava/io/File;)", hide)
    .only_if(|| HAS_TOOL.load(Ordering::Acquire))];

const PROPERTIES: &str = "junit-platform.properties";
/// The folders in which test tools look for plug-ins, and how the names of their files start.
const PLUG_INS: &[(&str, &[&str])] = &[
    ("META-INF/services/", &["org.junit.", "net.jqwik.", "org.assertj.", "org.apache.maven.surefire.", "org.gradle."]),
    ("mockito-extensions/", &["org.mockito."]),
];

/// The packages of those tools.
const TOOLS: &[&str] =
    &["org/junit/", "net/jqwik/", "org/assertj/", "org/apache/maven/surefire/", "org/gradle/", "org/mockito/"];

static HAS_TOOL: AtomicBool = AtomicBool::new(false);
/// Where a submission's resources are, also if the policy knows its classes by their package alone.
static SUBMISSION: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let (site, supervision) = (&agent().site, &agent().supervision);
    let built = Supervision::main_output(site).into_iter().chain([site.real_path("build/resources/main")]);
    built.chain(supervision.locations.iter().chain(&supervision.resources).cloned()).collect()
});

/// A tool's first class is prepared before the tool looks for anything.
pub fn note_class(internal_name: &str) {
    if TOOLS.iter().any(|package| internal_name.starts_with(package)) {
        HAS_TOOL.store(true, Ordering::Release);
    }
}

/// What comes before the resource's name, if `path` ends in one that configures a test tool.
fn root_of(path: &str) -> Option<&str> {
    let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    let is_named = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
    let root = match name {
        PROPERTIES => Some(folder),
        _ => PLUG_INS.iter().find_map(|(place, starts)| folder.strip_suffix(place).filter(|_| is_named(starts))),
    };
    root.filter(|root| root.is_empty() || root.ends_with('/'))
}

fn is_submission(real: &Path) -> bool {
    SUBMISSION.iter().any(|place| covers(place, real))
}

fn hide(call: &Call<'_>) -> Outcome {
    let Some(file) = call.optional(0)? else { return Ok(()) };
    let path = file::FILE_PATH.require(&file)?;
    // Each class that is looked for in a folder comes this way.
    if !path.ends_with(".class")?
        && root_of(&path.text()?).is_some_and(|root| is_submission(&agent().site.real_path(root)))
    {
        call.native()?.skip();
    }
    Ok(())
}

/// Stops the JVM if a supervised jar or module has such a resource. JUnit's launcher has yet to look for any.
pub fn refuse_what_cannot_be_hidden(launcher: &Class<'_>) -> Result<()> {
    let site = &agent().site;
    launcher.loader()?.map_or(Ok(()), |loader| attribution::survey_class_path(&loader))?;
    let modules = vm::property(c"jdk.module.path").unwrap_or_default();
    let modules: Vec<_> =
        env::split_paths(&modules).filter(|_| !modules.is_empty()).map(|it| site.real_path(it)).collect();
    site.class_path().any(|entry| {
        let mut found = None;
        if is_submission(entry) {
            let listed = names_in_jar(entry, |name| {
                let name = String::from_utf8_lossy(name);
                found = found.take().or_else(|| (root_of(&name) == Some("")).then(|| name.into_owned()));
            });
            listed.unwrap_or_else(|cause| log::stop(format_args!("cannot read {}: {cause}", entry.display())));
            // Of a named module, the service files are ignored.
            let is_in_module =
                modules.iter().any(|it| covers(it, entry)) && fs::exists(entry.join(PROPERTIES)).unwrap_or(false);
            found = found.or_else(|| is_in_module.then(|| PROPERTIES.to_owned()));
        }
        found.is_some_and(|name| {
            log::stop(format_args!(
                "supervised code may not configure the test run: remove {name} from {}",
                entry.display()
            ))
        })
    });
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::root_of;

    #[test]
    fn knows_the_test_tools_resources_and_no_others() {
        assert_eq!(root_of("/p/classes/junit-platform.properties"), Some("/p/classes/"));
        assert_eq!(root_of("META-INF/services/org.junit.platform.engine.TestEngine"), Some(""));
        assert_eq!(root_of("/p/mockito-extensions/org.mockito.plugins.MockMaker"), Some("/p/"));
        assert_eq!(root_of("/p/classes/my-junit-platform.properties"), None);
        assert_eq!(root_of("/p/classes/META-INF/services/java.sql.Driver"), None);
    }
}
