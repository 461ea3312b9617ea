//! The properties that the JVM was given.

use ares_integration_tests::Jvm;

const WAYS: &str = "asNumber byName byReference byReflection inArguments inBean inCommandLine inServer inXPath \
                    listed throughLibrary withDefault";

fn given(jvm: Jvm) -> Jvm {
    let jvm = jvm.class("de.student.Given").flag("-Dgrader.token=4711").flag("-Dlibrary.password=its own");
    jvm.flag("-Duser.language.format=de").flag("-Duser.timezone=Asia/Tokyo")
}

#[test]
fn a_given_property_looks_unset_but_to_its_owner() {
    let routes = ["ways grader.token", "ofLibrary", "ofJdk", "overwritten grader.token"];
    for jvm in Jvm::each("environment") {
        let run = given(jvm).policy("jvm-settings: allow").run(&routes);
        assert_eq!(routes.map(|route| run.value(route)), ["", "its own", "de Asia/Tokyo", "null own"], "{run}");
    }
}

#[test]
fn a_rule_shows_it() {
    for policy in ["properties: allow", "properties: {read: [grader.*, library.*, sun.java.command]}"] {
        let run = given(Jvm::newest("environment")).policy(policy).run(&["ways grader.token"]);
        assert_eq!(run.value("ways grader.token"), WAYS, "{run}");
    }
}
