//! What the plugins share, as far as it needs no build.

use std::fs;
use std::process::Command;

use ares_integration_tests::{has_tool, maven_repository, newest_jdk, repository, succeed};

use super::{VERSION, folder, install_plugins};

const CASES: &str = "\
os.name: GUARDED
no policy on a laptop: [-Dares.timeout=10000] after a notice
timeout: 1m 30s # long: [-Dares.timeout=90000] after a notice
timeout: \"500ms\": [-Dares.timeout=500] after a notice
timeout: 2 minutes: [-Dares.timeout=120000] after a notice
timeout: >-\\n  1.5s: [-Dares.timeout=1500] after a notice
apis: {hint: 'timeout: 1s'}: [-Dares.timeout=10000] after a notice
# timeout: 1s: [-Dares.timeout=10000] after a notice
timeout: unlimited: [-Dares.timeout=0] after a notice
timeout: ${env.LIMIT}: [-Dares.timeout=0] after a notice
{\"timeout\": \"2s\"}: [-Dares.timeout=2000] after a notice
Ares 2: [-Dares.timeout=600] after a notice
aopMode: ASPECTJ: [-Dares.timeout=0] after a notice
timeout: [1s: ares: ROOT/policy.yaml is no valid YAML: while parsing a flow sequence
learning on a laptop: ares: learning a policy takes the agent, which needs Linux. Use a container or WSL.
named and missing: ares: ares.policy names ROOT/gone.yaml, and there is no such file
among the sources: ares: the policy ROOT/src/p.yaml lies in ROOT/src, which is the submission's. Move it beside the \
build file.
changed: ares: ROOT/policy.yaml has changed since the build began, so the tests do not run
an option in the name: ares: the agent cannot be given ROOT/p,mode=audit. Within the build, its path may hold no \
comma, equals sign, double quote, ${ or @{.
an option in the language: ares: ares.lang is `de,mode=audit`, and must be en or de
by hand too: ares: the build gives the tests' JVM an -agentpath for ares, and the plugin adds its own. Remove that \
flag. ares.policy names another policy than policy.yaml.
both endings: ares: ROOT has both policy.yaml and policy.yml. Remove one.
the short ending: [-Dares.timeout=2000] after a notice
stray: ares: ROOT/Policy.yaml looks like the policy, and is not read. Move it to ROOT/policy.yaml. \
If it is something else, put a policy there: the line `version: 1` will do.
stray: ares: ROOT/policy.yaml.txt looks like the policy, and is not read. Move it to ROOT/policy.yaml. \
If it is something else, put a policy there: the line `version: 1` will do.
stray: ares: ROOT/src/test/resources/policy.yaml looks like the policy, and is not read. Move it to ROOT/policy.yaml. \
If it is something else, put a policy there: the line `version: 1` will do.
a property in the policy: it is given
jqwik.jar: [ares guards these tests with ROOT/policy.yaml]
spock.jar: [ares: the class path has spock.jar. ares cannot guard the tests of such a framework, and stops the run \
if there are any.]
renamed.jar: [ares: the class path has renamed.jar. ares cannot guard the tests of such a framework, and stops the \
run if there are any.]
a link as its folder: nothing is written there
";

#[test]
fn each_case_gets_its_arguments_or_its_cause() {
    if !has_tool("mvn") {
        return;
    }
    install_plugins();
    let jar = format!("io/github/aresagent/ares-plugin-core/{VERSION}/ares-plugin-core-{VERSION}.jar");
    let folder = folder();
    let mut java = newest_jdk().tool("java");
    java.args(["-XX:TieredStopAtLevel=1", "-Dos.name=Mac OS X", "-cp"]).arg(maven_repository().join(jar));
    java.arg(repository().join("integration-tests/exercises/PluginCases.java")).arg(folder.path());
    assert_eq!(succeed(&mut java).replace(folder.path().to_str().unwrap(), "ROOT"), CASES);
}

#[test]
fn all_artifacts_examples_and_pages_have_the_products_version() {
    let named = r"(?:<artifactId>ares-[\w-]+</artifactId>\s*<version>|aresagent.{1,2} version .|ares-junit:)(\d[\d.]*)";
    let named = regex_lite::Regex::new(named).unwrap();
    let places = ["java-shim", "examples", "docs", "README.md", "integration-tests/exercises"];
    let files = succeed(Command::new("git").current_dir(repository()).arg("ls-files").args(places));
    for file in files.lines().filter(|file| [".xml", ".gradle", ".md"].iter().any(|end| file.ends_with(end))) {
        let text = fs::read_to_string(repository().join(file)).unwrap();
        let versions: Vec<_> = named.captures_iter(&text).map(|found| found[1].to_owned()).collect();
        assert!(versions.iter().all(|it| it == VERSION), "{file} has {versions:?}");
        assert!(
            !versions.is_empty() || !file.starts_with("java-shim") || !file.ends_with("pom.xml"),
            "{file} has none"
        );
    }
}
