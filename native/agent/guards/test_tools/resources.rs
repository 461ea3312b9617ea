//! Keeps a submission's resources from configuring the test run. They lie on the class path that JUnit searches, and
//! could drop tests, swallow failures or switch the extension off. This holds without the extension too.

use std::path::Path;
use std::{env, fs};

use ares_jvm::{Answer, Class, Result, jdk, vm};
use ares_policy::class_names::names_in_jar;
use ares_policy::paths::covers;
use ares_policy::rules::supervision::Supervision;

use super::is_test_tool;
use crate::agent::Agent;
use crate::guards::{Call, Context, Hook, gate};
use crate::hooks::Outcome;
use crate::log;
use crate::watch::Condition::TestTool;
use crate::watch::Topic::Always;

/// A class loader asks this before it offers a file in a folder as a resource.
pub const HOOKS: &[Hook] =
    &[gate(Always, "java/io/UnixFileSystem", "getBooleanAttributes0(Ljava/io/File;)", hide).only_if(TestTool)];

const PROPERTIES: &str = "junit-platform.properties";
const SERVICES: &str = "META-INF/services/";
const MOCKITO_PLUG_INS: &str = "mockito-extensions/";

/// Whether a submission's providers of a service are kept from the caller. A test tool gets none, not even of the JDK's
/// services: an XML library of the submission's would write the report.
pub fn is_hidden_service(call: &Call<'_>, service: &str) -> Result<bool> {
    let caller = || call.stack.frame(call.callers().jdk_frames()?.len());
    Ok(is_test_tool(service) || caller()?.is_some_and(|caller| is_test_tool(&caller.class_name(call.env))))
}

/// What comes before the resource's name, if `path` ends in one that configures a test tool.
fn root_of(path: &str) -> Option<&str> {
    let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    let root = match name {
        PROPERTIES => Some(folder),
        _ => [SERVICES, MOCKITO_PLUG_INS]
            .iter()
            .find_map(|place| folder.strip_suffix(place).filter(|_| is_test_tool(name))),
    };
    root.filter(|root| root.is_empty() || root.ends_with('/'))
}

/// Whether a submission's resources are there, also if the policy knows its classes by their package alone.
fn is_submission(agent: &Agent, real: &Path) -> bool {
    let mut built =
        Supervision::main_output(&agent.site).into_iter().chain([agent.site.real_path("build/resources/main")]);
    let covers_it = |it: &Supervision| it.covers_location(real) || it.resources.iter().any(|place| covers(place, real));
    built.any(|place| covers(&place, real)) || agent.sandboxes.find(|it| covers_it(it.supervision())).is_some()
}

fn hide(call: &Call<'_>) -> Outcome {
    let Some(file) = call.optional(0)? else { return Ok(()) };
    let path = jdk::FILE_PATH.require(&file)?;
    // Each class that is looked for in a folder comes this way.
    if path.ends_with(".class")? {
        return Ok(());
    }
    let path = path.text()?;
    let root = match path.rsplit_once(SERVICES) {
        Some((root, service)) if is_hidden_service(call, service)? => Some(root),
        _ => root_of(&path),
    };
    if root.is_some_and(|root| is_submission(call.agent, &call.agent.site.real_path(root))) {
        call.native()?.answer(Answer::Nothing)?;
    }
    Ok(())
}

/// Stops the JVM if a supervised jar or module has such a resource. JUnit's launcher has yet to look for any.
pub fn refuse_what_cannot_be_hidden(context: &Context, launcher: &Class<'_>) -> Result<()> {
    let site = &context.agent.site;
    launcher.loader()?.map_or(Ok(()), |loader| context.attribution.survey_class_path(&loader))?;
    let modules = vm::property(c"jdk.module.path").unwrap_or_default();
    let modules: Vec<_> =
        env::split_paths(&modules).filter(|_| !modules.is_empty()).map(|it| site.real_path(it)).collect();
    site.class_path().any(|entry| {
        let mut found = None;
        if is_submission(context.agent, entry) {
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
