//! Libraries and whole applications, from `fixtures/applications`.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use ares_integration_tests::{Jdk, jdks, lay_out, newest_jdk, succeed};
use tempfile::TempDir;

use crate::contender::Contender::{self, Agent, Bare, IdleAgent, WithoutBreakpoints};
use crate::figure::{Figure, interleave, printed, wall_time};
use crate::report::{Cell, Row};

/// The policies under which the work is supervised, and under which it is the host's beside a supervised plugin.
pub const SUPERVISED: &str = "supervised.yaml";
pub const HOST: &str = "host.yaml";
/// The same two, with the JVM's settings and the environment guarded too.
pub const STRICT: [&str; 2] = ["strict-supervised.yaml", "strict-host.yaml"];

const RULES: &str = "commands: {allow: [[/bin/true]], confine: false}\nthreads: {max: 100000}\n\
                     network: {connect: ['localhost:*', '127.0.0.1:*'], listen: ['127.0.0.1:*']}\n\
                     files: {read: [., /etc, /proc, /sys], write: [out]}\n";

#[derive(Clone, Copy)]
enum Measure {
    /// A method for `bench.Timer`, and its milliseconds.
    Loop(&'static str, u32),
    Start,
    StartFromCache,
}

#[derive(Clone, Copy)]
pub struct Application {
    pub name: &'static str,
    target: f64,
    measure: Measure,
    policy: &'static str,
    /// The first JDK release that can do it.
    since: u32,
    baseline: Contender,
}

const fn supervised(name: &'static str, target: f64, method: &'static str, milliseconds: u32) -> Application {
    let measure = Measure::Loop(method, milliseconds);
    Application { name, target, measure, policy: SUPERVISED, since: 17, baseline: Bare }
}

const VIRTUAL_START: Application =
    Application { since: 21, ..supervised("Starting virtual threads, supervised", 3.0, "Virtual.start", 400) };
const SPRING: Application = supervised("Spring Boot: requests", 1.05, "web.Shop.requests", 2000);

pub const ALL: &[Application] = &[
    Application { policy: HOST, ..supervised("The host's Netty buffers", 1.05, "Netty.buffers", 300) },
    supervised("`setAccessible` on its own field", 10.0, "Hooks.setAccessible", 200),
    supervised("Creating a dynamic proxy", 3.0, "Hooks.proxy", 200),
    supervised("Gson round trips", 1.1, "Programs.gson", 700),
    supervised("Gson round trips, each with a new `Gson`", 1.1, "Programs.freshGson", 700),
    VIRTUAL_START,
    Application { name: "Starting virtual threads, the host's", target: 1.6, policy: HOST, ..VIRTUAL_START },
    Application {
        since: 21,
        baseline: IdleAgent,
        ..supervised("A virtual thread that only yields, against an idle agent", 1.1, "Virtual.onlyYield", 300)
    },
    supervised("A loop over small records", 1.02, "Programs.records", 200),
    Application { name: "Spring Boot: start", measure: Measure::Start, ..SPRING },
    Application {
        name: "Spring Boot: start from the AOT cache",
        target: 1.1,
        measure: Measure::StartFromCache,
        since: 25,
        ..SPRING
    },
    SPRING,
    supervised("Netty echo server", 1.05, "Netty.echo", 700),
    supervised("Jackson round trips", 1.05, "Programs.jackson", 800),
    supervised("H2 updates and queries", 1.05, "Programs.h2", 1200),
    supervised("A Groovy script", 1.05, "Programs.groovy", 1000),
    supervised("Kotlin coroutines", 1.05, "Coroutines.pipeline", 500),
];

/// The folder in which they run. All classes are in jars, as an AOT cache needs them.
pub struct Applications {
    folder: TempDir,
    class_path: String,
}

impl Applications {
    pub fn create() -> Self {
        let folder = TempDir::new().expect("there is a temporary folder");
        let root = folder.path();
        let libraries = lay_out("applications", root).expect("the benchmark needs Maven");
        for (jar, classes) in [("host.jar", "target/test-classes"), ("plugin.jar", "target/classes")] {
            succeed(newest_jdk().tool("jar").current_dir(root).args(["--create", "--file", jar, "-C", classes, "."]));
        }
        let policy = |supervise: &str| format!("supervise: {{{supervise}}}\n{RULES}");
        let strict = |supervise| policy(supervise) + "jvm-settings: [bench.key]\nenvironment: {read: [PATH]}\n";
        fs::create_dir_all(root.join("work/out")).expect("the folder is writable");
        for (file, content) in [
            (SUPERVISED, policy("locations: [plugin.jar]")),
            (HOST, policy("packages: [de.plugin]")),
            (STRICT[0], strict("locations: [plugin.jar]")),
            (STRICT[1], strict("packages: [de.plugin]")),
            ("out/file", String::new()),
            ("../secret.txt", String::new()),
        ] {
            fs::write(root.join("work").join(file), content).expect("the folder is writable");
        }
        fs::rename(root.join("plugin.jar"), root.join("work/plugin.jar")).expect("the folder is writable");
        let jars = [root.join("host.jar"), root.join("work/plugin.jar")].into_iter().chain(libraries);
        let class_path = jars.map(|jar: PathBuf| jar.display().to_string()).collect::<Vec<_>>().join(":");
        Self { folder, class_path }
    }

    pub fn java(&self, contender: Contender, jdk: &Jdk, policy: &str) -> Command {
        let mut java = contender.launcher(jdk, policy);
        java.current_dir(self.folder.path().join("work")).args(["-Djava.io.tmpdir=out", "-cp", &self.class_path]);
        java.arg(format!("-Dbench.guarded={}", contender.is_ares()));
        java
    }
}

impl Application {
    pub fn measure(&self, applications: &Applications) -> Row {
        let contenders = [self.baseline, Agent, WithoutBreakpoints];
        let cells = jdks().iter().filter(|jdk| jdk.release >= self.since).flat_map(|jdk| {
            let java = |contender| applications.java(contender, jdk, self.policy);
            if matches!(self.measure, Measure::StartFromCache) {
                succeed(java(Bare).args(["-XX:AOTCacheOutput=../app.aot", "bench.Start"]));
            }
            let samples = interleave(contenders.len(), 9, |index| self.sample(java(contenders[index])));
            let figure = |index: usize| Figure::ratio(&samples[index], &samples[0]);
            [1, 2].map(|index| Cell { contender: contenders[index], release: jdk.release, figure: figure(index) })
        });
        Row { name: self.name, target: Some(self.target), is_absolute: false, cells: cells.collect() }
    }

    fn sample(&self, mut java: Command) -> f64 {
        match self.measure {
            Measure::Loop(method, milliseconds) => {
                printed(java.args(["bench.Timer", &milliseconds.to_string(), method]))
            }
            Measure::Start => wall_time(java.arg("bench.Start")),
            // In this mode the JVM fails unless it can use the cache.
            Measure::StartFromCache => {
                wall_time(java.args(["-XX:AOTMode=on", "-XX:AOTCache=../app.aot", "bench.Start"]))
            }
        }
    }
}
