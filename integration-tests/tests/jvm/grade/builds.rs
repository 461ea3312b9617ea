//! An exercise for Gradle and JUnit 4.

use std::fs;

use ares_integration_tests::has_tool;
use serde_json::{Value, json};

use super::students::sum;
use super::{Course, is_full};

const BUILD: &str = "
plugins { id 'java' }
repositories { mavenCentral() }
dependencies { testImplementation 'junit:junit:4.13.2' }
sourceSets { main.java.srcDir 'assignment/src'; test.java.srcDirs = ['checks'] }
test { systemProperty 'expected', '6'; exclude '**/Slow*' }
";

/// Without these, `ares` starts Gradle a second time to fetch them, which only a full run waits for.
const PLATFORM: &str = "dependencies { testRuntimeOnly 'org.junit.vintage:junit-vintage-engine:5.14.5',
    'org.junit.platform:junit-platform-launcher' }";

const TEST: &str = "package course;
import static org.junit.Assert.assertEquals;
public class Checks {
    @org.junit.Test public void sums() throws Exception {
        assertEquals((int) Integer.getInteger(\"expected\"), Stats.sum(2, 4));
    }
    @org.junit.Test public void sumsNothing() throws Exception { assertEquals(0, Stats.sum()); }
}";

#[test]
fn asks_gradle_and_runs_junit_4() {
    if !has_tool("mvn") || !has_tool("gradle") {
        return;
    }
    let course = Course::with_maven();
    fs::remove_file(course.root.join("exercise/pom.xml")).unwrap();
    course.write("exercise/build.gradle", [BUILD, if is_full() { "" } else { PLATFORM }].concat());
    course.write("exercise/gradle.properties", "org.gradle.jvmargs=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    course.write("exercise/points.yaml", "Checks.sums: 3");
    course.write("exercise/checks/course/Checks.java", TEST);
    course
        .write("exercise/checks/course/SlowChecks.java", "package course; public class SlowChecks extends Checks { }");
    sum(&course, "ada", "return 6;");

    let answer = course.ares("grade exercise ada --format prairielearn");
    let expected = json!({"gradable": true, "score": 0.75, "output": "", "tests": [
        {"name": "Checks.sums", "description": "sums", "points": 3, "max_points": 3, "message": ""},
        {"name": "Checks.sumsNothing", "description": "sumsNothing", "points": 0, "max_points": 1,
         "message": "expected:<0> but was:<6>"},
    ]});
    assert_eq!(serde_json::from_str::<Value>(&answer.assert(0, &[]).stdout).unwrap(), expected);
}
