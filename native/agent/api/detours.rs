//! Where test frameworks call the extension, since they have no place for one to register.

use ares_jvm::{ClassFile, Error, Handed, Result};

use self::Way::{First, Instead, InsteadOfStatic};

const JUNIT_3: &str = "io/github/aresagent/internal/junit4/JUnit3";
const JUNIT_4: &str = "io/github/aresagent/internal/junit4/JUnit4";
const PLATFORM: &str = "io/github/aresagent/internal/platform/Collecting";

pub const COLLECTOR: &str = "org/junit/platform/engine/support/hierarchical/ThrowableCollector";
const NOTIFIER: &str = "org/junit/runner/notification/RunNotifier";
const RUNNER: &str = "org/junit/runners/ParentRunner";
const BUILDER: &str = "org/junit/internal/builders/AnnotatedBuilder";
const CALLABLE: &str = "org/junit/internal/runners/model/ReflectiveCallable";

enum Way {
    /// The method begins with a call of its namesake.
    First(Handed),
    /// Calls of the method of this class go to its namesake, which takes the receiver first.
    Instead(&'static str),
    InsteadOfStatic(&'static str),
}

/// The class that is changed, a method's name, and the extension's class that has a static method of that name.
#[rustfmt::skip]
const DETOURS: &[(&str, &str, Way, &str)] = &[
    (NOTIFIER, "fireTestRunStarted", First(Handed::Parameter), JUNIT_4),
    (NOTIFIER, "fireTestStarted", First(Handed::Parameter), JUNIT_4),
    (NOTIFIER, "fireTestFinished", First(Handed::Parameter), JUNIT_4),
    (BUILDER, "buildRunner", Instead(BUILDER), JUNIT_4),
    (RUNNER, "classBlock", Instead(RUNNER), JUNIT_4),
    (RUNNER, "runLeaf", First(Handed::Parameter), JUNIT_4),
    (CALLABLE, "runReflectiveCall", Instead(CALLABLE), JUNIT_4),
    ("org/junit/internal/runners/statements/FailOnTimeout", "evaluate", First(Handed::Receiver), JUNIT_4),
    ("junit/framework/TestResult$1", "runBare", Instead("junit/framework/TestCase"), JUNIT_3),
    ("junit/framework/TestSuite", "newInstance", Instead("java/lang/reflect/Constructor"), JUNIT_3),
    (COLLECTOR, "rethrowIfUnrecoverable", InsteadOfStatic("org/junit/platform/commons/util/UnrecoverableExceptions"), PLATFORM),
    (COLLECTOR, "add", First(Handed::Parameter), PLATFORM),
];

pub fn are_in(class: &str) -> bool {
    (class.starts_with("org/junit/") || class.starts_with("junit/")) && DETOURS.iter().any(|(name, ..)| *name == class)
}

/// Fails for a release of the framework that lacks one of the places.
pub fn add(class: &str, bytes: &[u8]) -> Result<ClassFile> {
    let mut file = ClassFile::parse(bytes)?;
    for (_, name, way, target) in DETOURS.iter().filter(|(changed, ..)| *changed == class) {
        let is_called = |file: &ClassFile, owner| file.references_to(owner).iter().any(|it| it.1 == *name);
        match (way, &file.methods(|it| it == *name)?[..]) {
            (First(handed), [method]) => file.call_first(method, target, name, *handed)?,
            (Instead(owner), _) if is_called(&file, owner) => {
                file.redirect_calls(owner, target, |it, _| it == *name)?
            }
            (InsteadOfStatic(owner), _) => file.redirect_static_calls(owner, name, target)?,
            // Another agent may hand back what it has been shown.
            _ if is_called(&file, target) => {}
            _ => return Err(Error::Missing("release of JUnit that ares knows. It needs 4.11 or later")),
        }
    }
    Ok(file)
}
