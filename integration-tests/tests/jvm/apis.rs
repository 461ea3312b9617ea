//! Forbidden APIs, and Ares 2's imports.

use ares_integration_tests::{Jvm, allowed, denied};

const POLICY: &str = "
apis:
  deny:
    - java.util.Arrays.sort
    - java.util.List.sort
    - java.util.LinkedList.set
    - java.util.Collections.EMPTY_SET
    - java.util.stream
    - java.util.TreeMap
    - java.util.RandomAccess.*
  allow: [java.util.stream.IntStream.range, java.util.ArrayList.new]
  hint: Write the sort yourself.
";

fn uses(jvm: Jvm) -> Jvm {
    jvm.class("de.student.Uses").flag("-Xverify:all")
}

#[test]
fn every_way_to_a_forbidden_api_is_denied() {
    let sort = |route| denied(route, "use API java.util.Arrays.sort via").says("Write the sort yourself.");
    for jvm in Jvm::each("apis") {
        let jvm = if jvm.jdk.is_since(25) { jvm.in_every_setting() } else { jvm };
        uses(jvm).policy(POLICY).assert_denies(&[
            sort("call").says("de.student.Uses.call tried").says("via java.util.Arrays.sort(int[])"),
            sort("reference"),
            denied("constructorReference", "java.util.TreeMap.new"),
            denied("subtype", "java.util.ArrayList.sort"),
            denied("inherited", "java.util.ArrayList.sort"),
            denied("subclass", "java.util.TreeMap.new"),
            denied("implementation", "API java.util.RandomAccess via"),
            denied("inPackage", "java.util.stream.Stream.sorted"),
            denied("field", "java.util.Collections.EMPTY_SET"),
            denied("throughSupertype", "java.util.LinkedList.set"),
            sort("reflection"),
            sort("reflectionTwice"),
            denied("reflectedConstructor", "java.util.TreeMap.new"),
            denied("reflectedField", "java.util.Collections.EMPTY_SET"),
            sort("bean"),
            sort("handle"),
            sort("unreflected"),
            sort("hiddenClass"),
        ]);
    }
}

#[test]
fn what_others_use_inside_and_what_javac_writes_is_free() {
    for jvm in Jvm::each("apis") {
        let routes =
            ["neverReached", "excepted", "jdkInside", "ownOverride", "trustedInside", "de.tests.Helper.reflects"];
        uses(jvm.clone()).policy(POLICY).assert_allows(&routes.map(allowed)).assert_quiet();
        jvm.flag("-ea").policy("apis: {deny: [java]}").assert_allows(&[
            allowed("de.student.Language.all").says("Point[x=1, name=a]falsea21"),
            allowed("de.student.Patterns.all").says("3 and 0").since(21),
        ]);
    }
}

#[test]
fn a_name_that_matches_nothing_stops_the_jvm_with_a_suggestion() {
    for (slip, meant) in [
        ("java.util.Arrays.srot", "java.util.Arrays.sort"),
        ("java.util.Array.sort", "java.util.Arrays.sort"),
        ("java.util.streams", "java.util.stream"),
        ("TreeMap", "java.util.TreeMap"),
        ("Arrays.sort", "java.util.Arrays.sort"),
        ("de.tests.Helpr", "de.tests.Helper"),
    ] {
        let policy = format!("apis:\n  deny: [java.util.Map.Entry.getKey, de.tests, {slip}]");
        let run = Jvm::newest("apis").policy(&policy).launch(&["-version"]);
        let expected = format!("ares: policy.yaml:2:48: `{slip}` is no package, class or member");
        assert!(run.status == Some(1) && run.stderr.starts_with(&expected), "{run}");
        assert!(run.stderr.contains(&format!("did you mean `{meant}`?")), "{run}");
    }
}

#[test]
fn imports_are_enforced_only_on_request() {
    let policy = "
thisPolicyFileCompliesToThePolicyVersion: 1
regardingTheSupervisedCode:
  theFollowingProgrammingLanguageConfigurationIsUsed: JAVA_USING_MAVEN_WALA_AND_ASPECTJ
  theFollowingClassesAreTestClasses: [de.tests.Helper]
  theFollowingResourceAccessesArePermitted:
    regardingFileSystemInteractions: []
    regardingNetworkConnections: []
    regardingCommandExecutions: []
    regardingThreadCreations: []
    regardingPackageImports: [{importTheFollowingPackage: javax.security}]
    regardingTimeouts: []
";
    let jvm = Jvm::newest("apis").class("de.student.Uses").policy(policy);
    jvm.assert_denies(&[denied("beyondJava", "use API javax.net.SocketFactory.getDefault")]);
    jvm.assert_allows(&["call", "reflection", "listedImport", "trustedInside"].map(allowed));
    jvm.option("imports=ignore").assert_allows(&[allowed("beyondJava")]);
}
