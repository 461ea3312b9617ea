//! `ares init`. The builds that it writes are run among the integration tests.

use std::fs;

use insta::assert_snapshot;

use crate::Project;

/// The named files after `ares init`, which a second one must leave alone.
fn init(files: &[(&str, &str)], shown: &[&str]) -> String {
    let project = files.iter().fold(Project::new(), |project, (name, text)| project.file(name, text));
    let answer = project.ares("init");
    assert_eq!(answer.status, 0, "{answer}");
    assert!(project.ares("init").stdout.starts_with("This exercise has the plugin and a policy already."));
    let texts = shown.iter().map(|name| fs::read_to_string(project.root.join(name)).unwrap());
    texts.collect::<Vec<_>>().join("--\n").replace(env!("CARGO_PKG_VERSION"), "VERSION")
}

#[test]
fn adds_the_block_to_any_pom() {
    let poms = [
        "<project>\n\t<!-- <build><plugins> -->\n\t<profiles><profile><build/></profile></profiles>\n</project>\n",
        "<project>\n  <build>\n    <pluginManagement><plugins/></pluginManagement>\n  </build>\n</project>\n",
        "<project>\n  <build>\n    <plugins/>\n  </build>\n</project>\n",
        "<project xmlns='x'>\n  <build>\n    <plugins>\n      <plugin>ä</plugin>\n    \
         </plugins>\n  </build>\n</project>\n",
    ];
    assert_snapshot!(poms.map(|pom| init(&[("pom.xml", pom)], &["pom.xml"])).join("\n"));
}

#[test]
fn adds_the_block_to_any_gradle_script() {
    let groovy = |script, settings| {
        init(&[("build.gradle", script), ("settings.gradle", settings)], &["build.gradle", "settings.gradle"])
    };
    let results = [
        groovy("// plugins { don't\nplugins { id 'java' }\n", "rootProject.name = 'a {'\n"),
        groovy("buildscript {\n}\nsubprojects { plugins {} }\n", "pluginManagement {\n    repositories {\n    }\n}\n"),
        init(&[("build.gradle.kts", "import a.B\nval a = \"\\\"{\"\n")], &["build.gradle.kts", "settings.gradle.kts"]),
    ];
    assert_snapshot!(results.join("\n"));
}

#[test]
fn keeps_the_users_policy_encoding_and_line_ends() {
    let pom = b"<project>\r\n  <name>\xe4</name>\r\n</project>\r\n";
    let project = Project::new().file("pom.xml", pom).file("policy.yaml", "mine");
    assert_eq!(project.ares("init").status, 0);
    let changed = fs::read(project.root.join("pom.xml")).unwrap();
    assert!(changed.starts_with(&pom[..29]) && changed.ends_with(b"</plugins>\r\n  </build>\r\n</project>\r\n"));
    assert_eq!(fs::read_to_string(project.root.join("policy.yaml")).unwrap(), "mine");
}

#[test]
fn says_which_policy_holds_and_adds_no_second() {
    let project = Project::new().file("pom.xml", "<project/>").file("policy.yml", "").file("SecurityPolicy.yaml", "");
    let answer = project.ares("init");
    assert!(answer.stdout.contains("@Policy names SecurityPolicy.yaml keep its rules"), "{answer}");
    assert!(!project.root.join("policy.yaml").exists());
}

#[test]
fn what_it_cannot_do_changes_nothing() {
    let off = "<project><build><plugins><plugin><artifactId>ares-maven-plugin</artifactId></plugin>\
               </plugins></build></project>";
    for (name, text, cause) in [
        ("pom.xml", "<project><build></project>", "cannot add ares to ./pom.xml: expected 'build' tag"),
        ("pom.xml", off, "without <extensions>true</extensions>"),
        ("build.gradle", "jvmArgs \"-agentpath:$agent=policy.yaml\"", "remove that flag first"),
        ("build.gradle", "plugins {", "its braces do not match"),
        ("settings.gradle", "include 'a'", "in the project that has the tests"),
    ] {
        let project = Project::new().file(name, text);
        let answer = project.ares("init");
        assert!(answer.status == 2 && answer.stderr.contains(cause), "{answer}");
        assert_eq!(fs::read_to_string(project.root.join(name)).unwrap(), text);
        assert!(!project.root.join("policy.yaml").exists());
    }
}
