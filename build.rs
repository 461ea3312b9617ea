//! Sets the library's link flags, and builds the JUnit extension that it carries.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const SOURCES: &str = "java-shim/junit";
/// Names a jar of this version, for a build without Maven.
const GIVEN: &str = "ARES_JUNIT_JAR";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // The JVM keeps pointers to our gates for as long as it runs.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");

    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo names its folder"));
    println!("cargo::rerun-if-env-changed={GIVEN}");
    let jar = match env::var_os(GIVEN).map(PathBuf::from) {
        Some(given) => {
            println!("cargo::rerun-if-changed={}", given.display());
            fs::read(&given).unwrap_or_else(|cause| panic!("{GIVEN} names {}: {cause}", given.display()))
        }
        // Clippy links nothing.
        None if env::var_os("CLIPPY_ARGS").is_some() => Vec::new(),
        None => build_extension(&out.join("extension")).unwrap_or_else(|cause| {
            println!(
                "cargo::warning=libares.so lacks the JUnit extension, so tests need ares-junit on their class path"
            );
            cause.lines().take(5).for_each(|line| println!("cargo::warning={line}"));
            Vec::new()
        }),
    };
    fs::write(out.join("ares-junit.jar"), jar).expect("Cargo's folder is writable");
}

fn build_extension(folder: &Path) -> Result<Vec<u8>, String> {
    println!("cargo::rerun-if-changed={SOURCES}/pom.xml");
    println!("cargo::rerun-if-changed={SOURCES}/src");
    // What is left of other sources must not get into the jar.
    let _ = fs::remove_dir_all(folder);
    let options = format!("-XX:TieredStopAtLevel=1 {}", env::var("MAVEN_OPTS").unwrap_or_default());
    let mut mvn = Command::new("mvn");
    mvn.current_dir(SOURCES).env("MAVEN_OPTS", options).args(["--batch-mode", "--quiet"]);
    let output = mvn.arg(format!("-Dares.output={}", folder.display())).arg("package").output().map_err(|cause| {
        println!("cargo::rerun-if-env-changed=PATH");
        format!("cannot run mvn: {cause}")
    })?;
    let jar = folder.join(format!("ares-junit-{}.jar", env!("CARGO_PKG_VERSION")));
    fs::read(&jar).map_err(|_| {
        // A file that is missing has the next build try again.
        println!("cargo::rerun-if-changed={}", jar.display());
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
    })
}
