//! Sees to it that no test framework runs a submission without the extension.

use ares_jvm::{Class, Edit, NewClass, Object, Result, Stack, append_jar, jdk};
use ares_policy::advice::ONE_FOLDER;

use super::internals::AGENT;
use super::{Api, detours, natives};
use crate::log;
use crate::watch::Condition;

/// Empty if the agent was built without Maven.
const EXTENSION: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/ares-junit.jar"));

/// Every release of the extension has this class, and it needs no framework.
const LANDMARK: &str = "io/github/aresagent/Ares";
/// The JUnit Platform prepares it just before it looks for services.
const LAUNCHER: &str = "org/junit/platform/launcher/core/LauncherConfig$Builder";
const ENGINE_APIS: [&str; 3] = ["org/junit/jupiter/api/Test", "org/junit/Test", "net/jqwik/api/Property"];

/// A class that runs tests, and its framework. The extension knows the JUnit Platform's other engines by their names.
const UNSUPPORTED: &[(&str, &str)] = &[
    ("org/testng/TestRunner", "TestNG"),
    ("org/scalatest/tools/SuiteRunner", "ScalaTest"),
    ("org/apache/maven/surefire/junit/PojoTestSet", "Surefire without a test framework"),
    ("org/apache/maven/surefire/junit/PojoTestSetExecutor", "Surefire without a test framework"),
];

/// Who has set a framework going.
#[derive(PartialEq, Eq)]
enum Starter {
    Trusted,
    SupervisedMain,
    /// It must not be able to stop the JVM that way.
    OtherSupervisedCode,
}

impl Api {
    /// A host that only has named sandboxes tests itself as it likes.
    fn has_submission(&self) -> bool {
        !self.policies.starting.supervision.is_empty()
    }

    pub(super) fn takes_detours(&self, class: &str) -> bool {
        detours::are_in(class) && self.has_submission()
    }

    pub(super) fn add_detours(&self, class: &NewClass<'_>) -> Result<Option<Edit>> {
        let Some(loader) = &class.loader else { return Ok(None) };
        // The platform finds the extension as a service, which may be in a loader further down.
        let is_out_of_reach = || class.name == detours::COLLECTOR && self.find(loader, AGENT).is_none();
        match self.context.attribution.foreseen_author(class) {
            Ok(author) if author.is_supervised() || is_out_of_reach() => Ok(None),
            Ok(_) => detours::add(class.name, class.bytes).map(|file| Some(Edit::Changed(file))),
            Err(_) => Ok(Some(Edit::Refused)),
        }
    }

    /// Looks at a prepared class.
    pub(super) fn watch_frameworks(&self, class: &Class<'_>, name: &str) -> Result<()> {
        let unsupported = UNSUPPORTED.iter().find(|(runner, _)| *runner == name);
        if !(unsupported.is_some() || name == LAUNCHER || detours::are_in(name))
            || !self.has_submission()
            || self.context.attribution.author(class)?.is_supervised()
        {
            return Ok(());
        }
        let Some(loader) = class.loader()? else { return Ok(()) };
        let starter = self.starter(class).unwrap_or(Starter::OtherSupervisedCode);
        match unsupported {
            Some(_) if starter == Starter::OtherSupervisedCode => Ok(()),
            Some((_, framework)) => log::stop(format_args!(
                "these tests run on {framework}, where ares cannot end a test or fail it for a denial that was caught. \
                 No test has run. Use JUnit 4, JUnit Jupiter or jqwik."
            )),
            None if starter == Starter::SupervisedMain && !self.context.agent.watch.holds(Condition::Tests) => {
                log::stop(format_args!("the class that starts the tests is supervised code itself. {ONE_FOLDER}"))
            }
            None => match self.connect(class, name, loader) {
                Err(cause) if starter == Starter::Trusted => log::stop(cause),
                _ => Ok(()),
            },
        }
    }

    fn starter(&self, class: &Class<'_>) -> Result<Starter> {
        let stack = Stack::new(class.env());
        let callers = self.context.attribution.callers(&stack);
        if callers.suspect()?.is_none() {
            return Ok(Starter::Trusted);
        }
        let is_owned = self.context.attribution.owners.of(&class.env().current_thread()?)?.is_some();
        let is_main = stack.frames().last().transpose()?.is_some_and(|outermost| {
            outermost.method.name().is_ok_and(|name| name == "main")
                && callers.at(outermost.depth).is_ok_and(|it| it.is_some_and(|it| it.author.is_supervised()))
        });
        Ok(if is_main && !is_owned { Starter::SupervisedMain } else { Starter::OtherSupervisedCode })
    }

    /// Gets the extension within reach of a framework's class.
    fn connect(&self, class: &Class<'_>, name: &str, loader: Object<'_>) -> std::result::Result<(), String> {
        let failed = |cause| format!("cannot connect {name} with the JUnit extension: {cause}");
        if name == LAUNCHER {
            let has_engine = ENGINE_APIS.iter().any(|api| jdk::load_class(&loader, api).is_ok());
            let of_tests = class.env().context_loader().map_err(failed)?;
            let is_given = of_tests.as_ref().is_some_and(|it| self.find(it, LANDMARK).is_some());
            return match of_tests {
                _ if is_given && EXTENSION.is_empty() => Ok(()),
                Some(of_tests) if !has_engine => self.bring(&of_tests),
                _ => self.bring(&loader),
            };
        }
        if name != detours::COLLECTOR {
            self.bring(&loader)?;
        }
        match self.find(&loader, AGENT) {
            Some(agent) => class.let_read(&agent).map_err(failed),
            None if name == detours::COLLECTOR => Ok(()),
            None => Err(natives::NATIVES.version_mismatch(None)),
        }
    }

    /// The trusted class of that name.
    fn find<'e>(&self, loader: &Object<'e>, name: &str) -> Option<Class<'e>> {
        let is_trusted = |class: &Class<'_>| self.context.attribution.author(class).is_ok_and(|it| !it.is_supervised());
        jdk::load_class(loader, name).ok().filter(is_trusted)
    }

    /// Adds the extension to a loader that lacks it.
    fn bring(&self, loader: &Object<'_>) -> std::result::Result<(), String> {
        if self.find(loader, LANDMARK).is_some() {
            return Ok(());
        }
        let cause = match self.context.attribution.url_class_path(loader) {
            _ if EXTENSION.is_empty() => "this libares.so was built without it".to_owned(),
            Ok(Some(class_path)) => match append_jar(&class_path, "ares-junit", EXTENSION) {
                Ok(()) if self.find(loader, LANDMARK).is_some() => return Ok(()),
                Ok(()) => "supervised code has taken the names of its classes".to_owned(),
                Err(cause) => cause.to_string(),
            },
            _ => "JUnit's class loader takes no further jar".to_owned(),
        };
        Err(format!(
            "the tests need the JUnit extension, and the agent cannot bring it: {cause}. Put ares-junit-{}.jar on the \
             class path, beside JUnit.",
            env!("CARGO_PKG_VERSION")
        ))
    }
}
