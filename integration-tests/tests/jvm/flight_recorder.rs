//! Each denial is an event of the Flight Recorder.

use ares_integration_tests::Jvm;

use crate::jvm_settings::host;

/// A recording of none of the JVM's own events starts much faster.
const START: &str = "io.host.Recordings.jcmd JFR.start,name=a,settings=quiet.jfc";
const DUMP: &str = "io.host.Recordings.jcmd JFR.stop,name=a,filename=a.jfr";
const READ: &str = "io.host.Recordings.denials a.jfr";

fn recordable(jvm: Jvm) -> Jvm {
    host(jvm, "").file("quiet.jfc", r#"<configuration version="2.0"/>"#).file("data.txt", "")
}

#[test]
fn a_recording_that_jcmd_starts_has_the_denials_from_then_on() {
    for jvm in Jvm::some("settings") {
        let read = |path: &str| format!("io.plugin.Uses.read {path}");
        let (early, odd, late) = (read("early"), read("aESCb"), read("late"));
        let run = recordable(jvm).run(&[&early, START, &odd, "property put user.name", DUMP, &late, READ]);
        assert!([early, odd, late].iter().all(|route| run.value(route) == "true"), "{run}");
        let expected = format!(
            "plugin|file|read|{}/a\\u{{1b}}b|io.plugin.Uses.read|\
             java.io.FileInputStream.<init>(java.lang.String)|enforce|main|read\n\
             plugin|setting|set|user.name|io.plugin.PropertyChanges.change|\
             java.util.Properties.put(java.lang.Object,java.lang.Object)|enforce|main|change",
            run.root.display()
        );
        assert_eq!(run.value(READ), expected, "{run}");
        run.assert_quiet();
    }
}

#[test]
fn a_recording_from_the_start_has_them_too() {
    let jvm = recordable(Jvm::newest("settings")).policy("{}").option("mode=audit").option("audit=audit.jsonl");
    let profiler = jvm.clone().file("profiler/META-INF/MANIFEST.MF", "Premain-Class: io.host.Recordings\n");
    let profiler = profiler.jar("profiler.jar", "profiler").flag_before_agent("-javaagent:profiler.jar=a");
    for jvm in [jvm.flag("-XX:StartFlightRecording:name=a"), profiler] {
        let run = jvm.run(&["io.plugin.Uses.read data.txt", DUMP, READ]);
        let denials = run.value(READ);
        assert!(denials.starts_with("default|file|read|") && denials.ends_with("|audit|main|read"), "{run}");
    }
}

#[test]
fn without_a_recording_the_recorder_is_not_needed() {
    let (jvm, read) = (recordable(Jvm::newest("settings")), "io.plugin.Uses.read data.txt");
    let run = jvm.clone().flag("-Xlog:class+load:file=loaded.txt").run(&[read]);
    assert!(run.value(read) == "true" && !run.read("loaded.txt").contains("jdk.jfr"), "{run}");
    let run = jvm.flag("--limit-modules=java.base").run(&[read]);
    assert_eq!(run.value(read), "true");
    run.assert_quiet();
}
