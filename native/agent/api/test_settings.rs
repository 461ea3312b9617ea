//! Keeps a submission's resources from configuring the test run. They lie on the class path that JUnit searches, and
//! could drop tests, swallow failures or switch the extension off. This holds without the extension too.

use std::path::Path;
use std::{env, fs};

use ares_jvm::{Answer, Class, Result, jdk, vm};
use ares_policy::paths::covers;
use ares_policy::rules::supervision::Supervision;

use crate::agent::Agent;
use crate::attribution::names_in_jar;
use crate::guards::{Call, Context, Hook, gate};
use crate::hooks::Outcome;
use crate::log;
use crate::watch::Condition::TestTool;
use crate::watch::Topic::Always;

/// A class loader asks this before it offers a file in a folder as a resource.
pub const HOOKS: &[Hook] =
    &[gate(Always, "java/io/UnixFileSystem", "getBooleanAttributes0(Ljava/io/File;)", hide).only_if(TestTool)];

const PROPERTIES: &str = "junit-platform.properties";
/// The folders in which test tools look for plug-ins, and how the names of their files start.
const PLUG_INS: &[(&str, &[&str])] = &[
    ("META-INF/services/", &["org.junit.", "net.jqwik.", "org.assertj.", "org.apache.maven.surefire.", "org.gradle."]),
    ("mockito-extensions/", &["org.mockito."]),
];

/// The packages of those tools.
const TOOLS: &[&str] =
    &["org/junit/", "net/jqwik/", "org/assertj/", "org/apache/maven/surefire/", "org/gradle/", "org/mockito/"];

/// A tool's first class is prepared before the tool looks for anything.
pub fn note_class(context: &Context, internal_name: &str) {
    if TOOLS.iter().any(|package| internal_name.starts_with(package)) {
        context.agent.watch.note(TestTool);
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

/// Whether a submission's resources are there, also if the policy knows its classes by their package alone.
fn is_submission(agent: &Agent, real: &Path) -> bool {
    let mut built =
        Supervision::main_output(&agent.site).into_iter().chain([agent.site.real_path("build/resources/main")]);
    let covers_it = |it: &Supervision| it.locations.iter().chain(&it.resources).any(|place| covers(place, real));
    built.any(|place| covers(&place, real)) || agent.sandboxes.find(|it| covers_it(it.supervision())).is_some()
}

fn hide(call: &Call<'_>) -> Outcome {
    let Some(file) = call.optional(0)? else { return Ok(()) };
    let path = jdk::FILE_PATH.require(&file)?;
    // Each class that is looked for in a folder comes this way.
    if !path.ends_with(".class")?
        && root_of(&path.text()?).is_some_and(|root| is_submission(call.agent, &call.agent.site.real_path(root)))
    {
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
