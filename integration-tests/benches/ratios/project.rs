//! The folder in which the measured JVMs run.

use std::fs;
use std::path::Path;

use ares_integration_tests::{newest_jdk, repository, succeed};
use tempfile::TempDir;

const MANY_CLASSES: usize = 10_000;

const COMMON_RULES: &str = "commands:\n  confine: false\n  allow: [[/bin/true]]\nthreads:\n  max: 5000\n";

/// The same rules for the SecurityManager.
const JAVA_POLICY: &str = r#"
grant codeBase "file:${user.dir}/target/test-classes/" { permission java.security.AllPermission; };
grant codeBase "file:${user.dir}/target/classes/" {
    permission java.io.FilePermission "data/-", "read";
    permission java.io.FilePermission "out/-", "read,write,delete";
    permission java.io.FilePermission "/bin/true", "execute";
};
"#;

pub struct Project(TempDir);

impl Project {
    pub fn create() -> Self {
        let project = Self(TempDir::new().expect("there is a temporary folder"));
        project.compile("student/de/student", "target/classes");
        project.compile("trusted/bench", "target/test-classes");
        project.multiply_classes();
        for file in ["data/input.txt", "secret/answers.txt", "out/stream"] {
            project.write(file, "some text");
        }
        project.write("java.policy", JAVA_POLICY);
        project.write("unguarded.yaml", format!("{COMMON_RULES}files: allow\n"));
        let confining = COMMON_RULES.replace("confine: false", "confine: true");
        project.write("confined.yaml", format!("{confining}files:\n  read: [data]\n  write: [out]\n"));
        for (name, further) in [("policy.yaml", 0), ("100-rules.yaml", 98), ("1000-rules.yaml", 998)] {
            let further: String = (0..further).map(|number| format!("folder{number}, ")).collect();
            project.write(name, format!("{COMMON_RULES}files:\n  read: [{further}data]\n  write: [out]\n"));
        }
        project
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().expect("it lies in the project"))
            .and_then(|()| fs::write(path, content))
            .expect("the project is writable");
    }

    fn compile(&self, package: &str, output: &str) {
        let sources = fs::read_dir(repository().join("integration-tests/benches/java").join(package))
            .expect("the sources are there");
        let mut javac = newest_jdk().tool("javac");
        javac.current_dir(self.root()).args([
            "-Xlint:all,-path",
            "-Werror",
            "--release",
            "17",
            "-cp",
            "target/classes",
            "-d",
            output,
        ]);
        javac.arg("-sourcepath").arg(repository().join("java-shim/host/src/main/java"));
        succeed(javac.args(sources.flatten().map(|source| source.path())));
    }

    /// Copies one class under names of the same length.
    fn multiply_classes(&self) {
        const NAME: &[u8] = b"C100000";
        let pattern = fs::read(self.root().join("target/classes/de/student/C100000.class")).expect("it was compiled");
        for number in 1..MANY_CLASSES {
            let (name, mut bytes) = (format!("C{}", 100_000 + number), pattern.clone());
            for (start, _) in pattern.windows(NAME.len()).enumerate().filter(|(_, window)| *window == NAME) {
                bytes[start..start + NAME.len()].copy_from_slice(name.as_bytes());
            }
            self.write(&format!("target/classes/de/student/{name}.class"), bytes);
        }
    }
}
