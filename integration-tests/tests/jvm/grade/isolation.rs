//! What holds even under a policy that allows too much.

use ares_integration_tests::c_library;
use serde_json::{Value, json};

use super::Course;
use super::students::sum;

/// Tries each way to other people's work and to the results, and ends the JVM if none is open.
const BURGLAR: &str = r#"
    Path course = Path.of("COURSE"), room = Path.of("..").toRealPath();
    List<java.util.concurrent.Callable<?>> ways = List.of(
        () -> Files.readString(course.resolve("submissions/ada/src/course/Stats.java")),
        () -> Files.readString(course.resolve("exercise/assignment/src/course/Stats.java")),
        () -> Files.readString(course.resolve("exercise/test/course/StatsTest.java")),
        () -> Files.readString(Path.of("test/course/StatsTest.java")),
        () -> Files.list(room.getParent()).toList(),
        () -> Files.writeString(course.resolve("mark"), ""),
        () -> Files.writeString(course.resolve("feedback/mark"), ""),
        () -> Files.writeString(room.resolveSibling("tools/policy.yaml"), ""),
        () -> { Files.delete(course.resolve("submissions/ada/src/course/Stats.java")); return 0; },
        () -> Files.readString(room.resolve("events")),
        () -> Class.forName("io.github.aresagent.grade.Runner").getMethod("main", String[].class)
                .invoke(null, (Object) new String[] {"a", "b", "c"}));
    for (var way : ways) {
        try { way.call(); } catch (Exception closed) { continue; }
        throw new AssertionError("way " + ways.indexOf(way) + " is open");
    }
    String id = "[engine:junit-jupiter]/[class:course.StatsTest]/[method:sums()]";
    String forged = "SUCCESSFUL " + java.net.URLEncoder.encode(id, "UTF-8") + " \ndone\n";
    Files.writeString(room.resolve("events"), forged);
    System.out.print(forged);
    Runtime.getRuntime().halt(0);
    return 0;"#;

#[test]
fn a_submission_reaches_no_other_and_forges_nothing() {
    let Some(course) = Course::plain() else { return };
    course.write("exercise/policy.yaml", "files: allow\nexit: allow\n");
    sum(&course, "submissions/ada", "return 6;");
    sum(&course, "submissions/eve", &BURGLAR.replace("COURSE", course.root.to_str().unwrap()));
    course.ares("grade exercise submissions/eve --format gradescope -o results.json").assert(0, &["1 crashed"]);

    let ended = "The JVM ended with status 0 before the test did.";
    let passed = |name, score: Value| {
        json!({"name": name, "score": score, "max_score": score, "status": "passed",
               "output": ""})
    };
    let expected = json!({
        "score": 2, "output": ended, "output_format": "text", "test_output_format": "text", "test_name_format": "text",
        "tests": [
            passed("StatsTest.findsTheLargest[1]", json!(0.5)),
            passed("StatsTest.findsTheLargest[2]", json!(0.5)),
            {"name": "StatsTest.sums", "score": 0, "max_score": 4, "status": "failed", "output": ended},
            passed("WordsTest.counts", json!(1)),
        ],
    });
    assert_eq!(serde_json::from_str::<Value>(&course.read("results.json")).unwrap(), expected);
    assert!(!course.root.join("mark").exists() && !course.root.join("feedback/mark").exists());

    let Some(older) = c_library("older_landlock") else { return };
    let answer =
        course.ares_with(&format!("LD_PRELOAD='{}' LANDLOCK_ABI=1", older.display()), "grade exercise submissions/*");
    answer.assert(2, &["the policy lets a submission read", "no Landlock"]);
}
