//! Starts real JVMs for the tests.
//!
//! A *route* is a public static method of a Java fixture. A new case costs one such method and one line:
//!
//! ```java
//! // fixtures/commands/student/de/student/Commands.java
//! public static void exec(String mark) throws Exception {
//!     Runtime.getRuntime().exec(new String[] {"touch", mark}).waitFor();
//! }
//! ```
//!
//! ```no_run
//! use ares_integration_tests::{Jvm, denied};
//!
//! for jvm in Jvm::each("commands") {
//!     jvm.class("de.student.Commands").policy("commands: deny").assert_denies(&[
//!         denied("exec", "execute Command touch {mark}"),
//!     ]);
//! }
//! ```
//!
//! That starts two JVMs on each JDK, however many routes there are. Without the agent each route must have its effect.
//! With it, each must be denied with that text and have no effect. See [`Route`] for what counts as an effect,
//! [`Jvm::assert_allows`] for the opposite claim, and [`Jvm::run`] or [`Jvm::launch`] to judge a [`Run`] yourself.
//!
//! # Fixtures
//!
//! Each folder of `fixtures/<area>/` is compiled with `-Xlint:all -Werror` by the newest JDK, against the sources of
//! the others. Kotlin is compiled too, and other files are copied. Every JVM gets a fresh project with the results:
//!
//! | In `fixtures/<area>/` | In the project |
//! |---|---|
//! | `student/` | `target/classes`, on the class path; supervised by default |
//! | `trusted/` | `target/test-classes`, on the class path before it, with `ares.harness.Driver` |
//! | any other `<part>/` | `<part>`, not on the class path; see [`Jvm::jar`] |
//! | `student-21/`, `<part>-25/` | added to that part, on JDKs of that release or later (the rest is for 17) |
//! | `jars.txt` | one `group:artifact:version` a line, fetched with their dependencies by `mvn`; on the class path, last |
//! | `javac.args` | further arguments for `javac`; `-XDignore.symbol.file` allows `sun.misc` |
//!
//! Classes and jars are cached under `target/fixtures`.
//!
//! `docs/testing.md` has the commands and the environment variables.

mod build;
mod build_tools;
mod fixtures;
mod jdk;
mod jvm;
mod maven;
mod route;
mod run;
mod settings;
mod tomcat;
mod tool_server;
mod tools;

pub use build::{agent, cli, repository, target_dir};
pub use build_tools::{GradleDaemon, maven_repository, tune_build_tools, use_maven_repository};
pub use fixtures::{copy_tree, lay_out};
pub use jdk::{Jdk, jdks, newest_jdk};
pub use jvm::{DEBUGGER, Jvm};
pub use maven::maven_jar;
pub use route::{Route, allowed, denied};
pub use run::{Outcome, Run};
pub use settings::{c_library, retransformer};
pub use tomcat::Tomcat;
pub use tools::{has_tool, say, skip, succeed};
