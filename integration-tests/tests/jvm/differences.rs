//! Those of the differences from Ares in `docs/migrating.md` that only a JVM can show, and no other module does.

use ares_integration_tests::{Jvm, allowed, denied};

/// It names no package, and allows nothing.
const POLICY: &str = "\
thisPolicyFileCompliesToThePolicyVersion: 1
regardingTheSupervisedCode:
  theFollowingProgrammingLanguageConfigurationIsUsed: JAVA_USING_MAVEN_WALA_AND_ASPECTJ
  theFollowingClassesAreTestClasses: [de.student.SortTest]
  theFollowingResourceAccessesArePermitted:
    regardingFileSystemInteractions: []
    regardingNetworkConnections: []
    regardingCommandExecutions: []
    regardingThreadCreations: []
    regardingPackageImports: [{importTheFollowingPackage: javax.naming}]
    regardingTimeouts: []
";

fn jvms() -> impl Iterator<Item = Jvm> {
    Jvm::some("differences").into_iter().map(|jvm| jvm.class("de.student.SortTest").policy(POLICY))
}

#[test]
fn unlike_ares_the_main_output_is_supervised_whatever_its_names() {
    for jvm in jvms() {
        jvm.assert_denies(&[denied("write", "File {root}/{mark}")]);
    }
}

#[test]
fn unlike_ares_nothing_is_banned_statically() {
    for jvm in jvms() {
        jvm.assert_allows(&[
            allowed("parallel").says("5050"),
            allowed("reflect").says("own"),
            allowed("serialise"),
            allowed("environment").says("C.UTF-8"),
        ]);
        assert!(jvm.run(&["exit 3"]).denial("exit 3").contains("exit JVM with status 3"));
    }
}
