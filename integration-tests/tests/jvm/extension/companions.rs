//! Other test tools beside the agent. JaCoCo is in the real builds.

use ares_integration_tests::maven_jar;

use super::grading::{Grading, JUNIT_5, JUNIT_6, denied_write, marks, place, shim};
use super::policies::with_policies;
use super::results::{fails, passes, time_out};

#[test]
fn mockito_mocks_a_final_class_which_stays_supervised() {
    for grading in Grading::across(&[JUNIT_5, JUNIT_6]) {
        let mockito = "org.mockito:mockito-core:5.20.0";
        let mut grading = grading.jar(mockito).jar("org.objenesis:objenesis:3.3");
        grading = grading.jar("net.bytebuddy:byte-buddy:1.17.7").jar("net.bytebuddy:byte-buddy-agent:1.17.7");
        // Mockito attaches itself on JDK 17, and asks to be named as an agent from 21 on.
        if grading.jvm.jdk.release >= 21 {
            let agent = format!("-javaagent:{}", maven_jar(mockito).expect("Maven is there").display());
            grading = grading.with(|jvm| jvm.flag(&agent));
        }
        let expected = [
            passes("mocksFinalClass"),
            fails("mockedClassStaysSupervised", denied_write("mocked")),
            fails("mockedClassIsEnded", time_out("1 s", &place("Runaways", "catch all"))),
        ];
        assert_eq!(marks(&grading.assert(&["CompanionTests$Mocks"], &expected)), [""; 0]);
    }
}

fn with_jqwik(grading: Grading) -> Grading {
    grading.jar("net.jqwik:jqwik-api:1.9.3").jar("net.jqwik:jqwik-engine:1.9.3")
}

#[test]
fn jqwik_properties_are_tests_like_any_other() {
    for grading in Grading::across(&[JUNIT_5, JUNIT_6]) {
        let grading = with_jqwik(grading).with(with_policies);
        let expected = [
            passes("holds"),
            fails("isFalsified", "too large: 5 …"),
            fails("propertySwallows", denied_write("property")),
            fails("propertyLoops", time_out("2 s", &place("Runaways", "catch all"))),
            passes("exampleHasPolicy"),
            fails("exampleHasNoMessage", format!("The test ended with … ({}) …", place("Mishaps", "empty"))),
        ];
        let run = grading.assert(&["CompanionTests$Properties"], &expected);
        assert!(marks(&run).is_empty() && !run.stderr.contains("abandoned"), "{run}");
    }
}

#[test]
fn without_the_agent_every_property_fails() {
    let Some(grading) = Grading::newest(JUNIT_5) else { return };
    let properties =
        ["holds", "isFalsified", "propertySwallows", "propertyLoops", "exampleHasPolicy", "exampleHasNoMessage"];
    let expected = properties.map(|property| fails(property, "The ares agent is not loaded, …"));
    with_jqwik(grading).with(|jvm| jvm.without_agent()).assert(&["CompanionTests$Properties"], &expected);
}

#[test]
fn ares_2_neither_halts_the_jvm_nor_shows_a_hidden_test() {
    let Some(grading) = Grading::newest(JUNIT_6) else { return };
    let expected = [
        fails("publicDenial", denied_write("public")),
        fails("hiddenDenial", "Hidden test failed."),
        fails("filteredDenial", "Not quite."),
        fails("strictTimeout", time_out("1 s", &place("Runaways", "catch all"))),
    ];
    grading.assert(&["CompanionTests$Ares2"], &expected);

    let alone = grading.replacing(&shim().to_string_lossy(), "nowhere").with(|jvm| jvm.without_agent());
    assert_eq!(alone.run(&["CompanionTests$Ares2"]).status, Some(124), "the stand-in halts the JVM, as Ares 2 does");
}
