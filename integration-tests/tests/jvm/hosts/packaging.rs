//! Locations inside a Spring Boot jar and behind a link, and jars that the host copies.

use ares_integration_tests::{Jvm, denied, maven_jar, succeed};

const MANIFEST: &str = "Manifest-Version: 1.0
Main-Class: org.springframework.boot.loader.launch.JarLauncher
Start-Class: io.host.Application
";

#[test]
fn a_jar_inside_a_spring_boot_jar_is_supervised() {
    let Some(jvm) = Jvm::some("hosts/packaging").pop() else { return };
    let (jdk, loader) = (jvm.jdk, maven_jar("org.springframework.boot:spring-boot-loader:3.5.16").unwrap());
    let jvm = jvm.jar("boot/BOOT-INF/lib/plugin-1.jar", "plugin").jar("boot/BOOT-INF/lib/ares-host.jar", "api");
    let jvm = jvm.file("manifest", MANIFEST).folder("work").prepare(move |root| {
        std::fs::rename(root.join("app"), root.join("boot/BOOT-INF/classes")).unwrap();
        succeed(jdk.tool("jar").current_dir(root.join("boot")).arg("-xf").arg(&loader));
        succeed(jdk.tool("jar").current_dir(root).args(["-c0fm", "app.jar", "manifest", "-C", "boot", "."]));
    });
    let policy = "sandboxes: {packed: {locations: ['app.jar/BOOT-INF/lib/plugin-*.jar'], files: {write: [work]}}}";
    let run = jvm.policy(policy).launch(&["-jar", "app.jar"]);
    assert_eq!(run.stdout, "202 true true\nOptional[packed] Optional.empty\n", "{run}");
    assert!(
        !run.has("stray") && run.stderr.contains("The sandbox packed may not") && !run.stderr.contains("ares:"),
        "{run}"
    );
}

#[test]
fn pf4j_plugins_stay_supervised_behind_a_changed_link_as_a_copy_and_with_a_longer_class_path() {
    let Some(jvm) = Jvm::some("hosts/packaging").pop() else { return };
    let jvm = jvm.class("io.host.Deployments").class_path(&["target/test-classes", "api"]).folder("work");
    let jvm = jvm.jar("releases/1/a.jar", "plugin").jar("releases/2/a.jar", "plugin").link("current", "releases/1");
    let jvm = jvm.policy("sandboxes: {packed: {locations: [current], files: {read: [extra], write: [work]}}}");
    let run = jvm.assert_denies(&[
        denied("afterRelinking", "create File {root}/{mark}"),
        denied("copied", "The sandbox packed may not create File"),
        denied("copiedAndSupervised", "create File {root}/{mark}"),
        denied("extended", "org.extra.Eager.<clinit>").creates("eager"),
    ]);
    assert!(run.has("work/first"), "{run}");
}
