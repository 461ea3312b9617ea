//! A class of mixed submissions, and the formats.

use ares_integration_tests::{has_tool, jdks};
use serde_json::{Value, json};

use super::students::{FULL, STUDENTS, Student, solution, sum, zip};
use super::{Course, HEAD, is_full};
use crate::plugins::install_plugins;

/// Hands these in, and gives the table that they must get.
fn hand_in<'a>(course: &Course, students: impl Iterator<Item = &'a Student>) -> String {
    let row = |(number, student): (usize, &Student)| {
        let name = format!("s{number:03}-{}", student.name);
        (student.hand_in)(course, &format!("submissions/{name}"));
        format!("{name},{}\n", student.row)
    };
    HEAD.to_owned() + &students.enumerate().map(row).collect::<String>()
}

/// `ARES_TEST_FULL_LOAD=1` makes it 100 submissions, graded twice with one job and twice with four, on each JDK.
#[test]
fn a_mixed_class_gets_its_grades() {
    if !has_tool("mvn") {
        return;
    }
    install_plugins();
    let is_full = is_full();
    let mut course = Course::with_maven();
    let (size, rounds) = if is_full { (100, &[1, 4, 1, 4][..]) } else { (STUDENTS.len(), &[4][..]) };
    let expected = hand_in(&course, STUDENTS.iter().cycle().take(size));
    let newest = course.jdk.release;
    for jdk in jdks().iter().filter(|it| is_full || it.release == newest) {
        course.jdk = jdk;
        for jobs in rounds {
            let answer = course.ares(&format!("grade exercise submissions/* --jobs {jobs} --output grades.csv"));
            answer.assert(0, &[&format!("{size} submissions: "), "points of 6: lowest 0, median 2,", "exit JVM"]);
            assert_eq!(course.read("grades.csv"), expected, "{jdk}, {jobs} jobs");
        }
    }
    for (number, Student { name, feedback, .. }) in STUDENTS.iter().enumerate() {
        let text = course.read(&format!("feedback/s{number:03}-{name}.txt"));
        assert!(text.contains(feedback), "{name} is not told `{feedback}`:\n{text}");
    }
    assert!(!course.root.join("mark").exists(), "a submission's code has run in javac");
    assert!(!course.root.join("exercise/target").exists());

    let report: Value = serde_json::from_str(&course.ares("report --json --names feedback").stdout).unwrap();
    let denial = format!("read file {}/exercise/points.yaml", course.root.display());
    let row = report["course"]["rows"].as_array().unwrap().iter().find(|it| it["name"] == denial);
    assert_eq!(row.map(|it| &it["names"][0]), Some(&json!("s009-peeks")), "{report}");
}

#[test]
fn grades_an_export_with_one_job_and_no_solution() {
    let Some(course) = Course::plain() else { return };
    std::fs::remove_dir_all(course.root.join("exercise/assignment")).unwrap();
    sum(&course, "export/=Müller_7_assignsubmission_file_/work", "return 6;");
    zip(&course, "export/=Müller_7_assignsubmission_file_/work");
    course.write("export/Bob_8_assignsubmission_file_/work.zip", "no zip");
    zip(&course, "export");
    let answer = course.ares("grade exercise export.zip --jobs 1");
    let expected = format!("\u{feff}{HEAD}'=Müller_7,{FULL}\nBob_8,refused,0,6,0,0,0,0\n");
    assert_eq!(answer.assert(0, &[]).stdout, expected);
}

#[test]
fn a_mistake_in_the_exercise_stops_before_any_submission() {
    let Some(course) = Course::plain() else { return };
    course.write("ada/Stats.java", solution());
    course.write("grades.csv", "earlier");
    course.write("by-package.yaml", "supervise: {packages: [course]}");
    course.write("misspelt.yaml", "fils: allow");
    for (options, message) in [
        ("--policy by-package.yaml", "does not supervise target/classes"),
        ("--policy misspelt.yaml", "did you mean `files`?"),
        ("--points misspelt.yaml", "the points of `fils` must be a number"),
        ("ada --format gradescope", "for one submission"),
        ("bob", "cannot open the submission bob"),
    ] {
        course.ares(&format!("grade exercise ada {options} -o grades.csv")).assert(2, &[message]);
        assert_eq!(course.read("grades.csv"), "earlier");
    }
}
