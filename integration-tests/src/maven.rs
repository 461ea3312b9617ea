//! Fetches jars from Maven Central, each set once.

use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::PathBuf;
use std::process::Command;

use crate::fixtures::{cached, entries};
use crate::{has_tool, maven_repository, newest_jdk, succeed, tune_build_tools, use_maven_repository};

const COPY: &str = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies";

/// The jar `group:artifact:version[:jar:classifier]`. `None`, said loudly, without `mvn`.
pub fn maven_jar(coordinates: &str) -> Option<PathBuf> {
    // One that came with an area's jars saves a start of Maven.
    if let [group, artifact, version] = coordinates.split(':').collect::<Vec<_>>()[..] {
        let folder = maven_repository().join(group.replace('.', "/")).join(artifact).join(version);
        let jar = folder.join(format!("{artifact}-{version}.jar"));
        if jar.is_file() {
            return Some(jar);
        }
    }
    fetch(&[coordinates], false)?.pop()
}

/// Those jars and all that they need.
pub(crate) fn maven_jars(coordinates: &[impl AsRef<str>]) -> Option<Vec<PathBuf>> {
    if coordinates.is_empty() { Some(Vec::new()) } else { fetch(coordinates, true) }
}

fn fetch(coordinates: &[impl AsRef<str>], transitive: bool) -> Option<Vec<PathBuf>> {
    let dependencies: String = coordinates.iter().map(|it| dependency(it.as_ref())).collect();
    let pom = format!(
        "<project><modelVersion>4.0.0</modelVersion><groupId>ares</groupId><artifactId>jars</artifactId>\
         <version>0</version><dependencies>{dependencies}</dependencies></project>"
    );
    let key = BuildHasherDefault::<DefaultHasher>::new().hash_one((&pom, transitive));
    has_tool("mvn").then(|| {
        let folder = cached(&format!("jars-{key:016x}"), |folder| {
            fs::write(folder.join("pom.xml"), &pom).expect("the cache is writable");
            let mut mvn = Command::new("mvn");
            tune_build_tools(&mut mvn).current_dir(folder).env("JAVA_HOME", &newest_jdk().home);
            mvn.args(["--batch-mode", "--quiet", COPY, "-DoutputDirectory=jars"]);
            mvn.arg(use_maven_repository());
            mvn.args(["--update-snapshots", &format!("-DexcludeTransitive={}", !transitive)]);
            // A download fails now and then.
            if !mvn.output().is_ok_and(|first_try| first_try.status.success()) {
                succeed(&mut mvn);
            }
        });
        entries(&folder.join("jars"))
    })
}

fn dependency(coordinates: &str) -> String {
    let parts = ["groupId", "artifactId", "version", "type", "classifier"].into_iter().zip(coordinates.split(':'));
    format!(
        "<dependency>{}</dependency>",
        parts.map(|(tag, text)| format!("<{tag}>{text}</{tag}>")).collect::<String>()
    )
}
