//! Knows a build tool's own JVM from one that runs tests.

use std::path::PathBuf;

use ares_jvm::vm;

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

pub fn is_this_jvm() -> bool {
    // `java -version`, with which build tools probe a JDK, has no command.
    let Some(command) = vm::property(c"sun.java.command").filter(|command| !command.is_empty()) else { return true };
    let command = command.to_string_lossy();
    let jar =
        vm::property(c"java.class.path").map(PathBuf::from).filter(|jar| command.starts_with(&*jar.to_string_lossy()));
    let jar = jar.as_deref().and_then(|jar| jar.file_name()?.to_str()).unwrap_or_default();
    BUILD_TOOLS.iter().any(|tool| command.starts_with(tool)) || BUILD_TOOL_JARS.iter().any(|tool| jar.starts_with(tool))
}
