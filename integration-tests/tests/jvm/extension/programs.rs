//! `Ares.runMain`.

use super::grading::{Grading, JUNIT_5, JUNIT_6, denied_write, marks, place};
use super::policies::in_parallel;
use super::results::{fails, passes, time_out};

const POLICY: &str = "threads: {max: 2}\ntimeout: 30s\n";

fn run_programs(grading: Grading, is_parallel: bool) {
    let mut classes = vec!["ProgramTests$Streams"];
    let mut expected = vec![
        passes("staticScanner#"),
        passes("input"),
        passes("exits"),
        passes("exitThatThePolicyAllows"),
        passes("threads"),
        passes("keepsAssertions"),
        passes("streamsArePutBack"),
        passes("denialIsExpected"),
        fails("programThrows", "no luck"),
        fails("programIsDenied", denied_write("program")),
        fails("programFloods", "The program printed more than 4 MB. Look for a loop that prints too often."),
        fails("programSpins", time_out("1 s", &place("Programs", "spin"))),
        fails("noClass", "There is no class de.student.Absent. Check its name and its package."),
        fails(
            "noMain",
            "de.student.Misdeeds has no main method. Declare it as public static void main(String[] args).",
        ),
    ];
    if grading.jvm.jdk.is_since(25) {
        classes.extend(["InstanceMainTests", "InstanceMainTests$ByHand"]);
        expected.extend(["compactSourceFile#", "inheritedMain", "readlnFollowsSystemIn#"].map(passes));
        expected.push(fails("noConstructor", "de.student.Instances$Unmakeable cannot be started. Make main static, …"));
    }
    classes.extend(if is_parallel { in_parallel("ProgramTests").to_vec() } else { vec!["ProgramTests"] });
    let grading = grading.with(|jvm| jvm.policy(POLICY).file("exit.yaml", "exit: allow").flag("-Xcheck:jni"));
    let run = grading.assert(&classes, &expected);
    assert_eq!(marks(&run), [""; 0]);
    assert_eq!((run.stdout.as_str(), run.stderr.as_str()), (&*"the test's own output\n".repeat(24), ""));
}

#[test]
fn a_program_runs_any_number_of_times() {
    if let Some(grading) = Grading::on_each_jdk(&[JUNIT_6]).into_iter().next() {
        run_programs(grading, false);
    }
}

#[test]
fn programs_run_at_the_same_time() {
    if let Some(grading) = Grading::newest(JUNIT_5) {
        run_programs(grading, true);
    }
}
