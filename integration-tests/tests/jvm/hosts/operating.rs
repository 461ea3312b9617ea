//! An operator's day with a Tomcat that knows nothing of the agent.

use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{fs, thread};

use ares_integration_tests::{Tomcat, cli, newest_jdk};
use serde_json::Value;

/// The exit status, and all that it has printed.
fn ares(arguments: &[&str]) -> (i32, String) {
    let output = Command::new(cli()).args(arguments).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn figures(pid: &str, sandbox: &str) -> Value {
    let status: Value = serde_json::from_str(&ares(&["status", pid, "--json"]).1).unwrap();
    status["sandboxes"].as_array().unwrap().iter().find(|it| it["name"] == sandbox).unwrap().clone()
}

struct Flag<'a>(&'a AtomicBool);

impl Drop for Flag<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Release);
    }
}

/// `copied` hoards, `blog` spins, and `shop` answers every request meanwhile.
pub fn ends_the_hoarder_and_the_spinner(tomcat: &Tomcat) {
    let (pid, is_over) = (&tomcat.process.id().to_string(), AtomicBool::new(false));
    let (file, policy) = (tomcat.home.join("conf/ares.yaml"), tomcat.read("conf/ares.yaml"));
    fs::write(&file, policy.replace("separate: true", "separate: true\n    memroy: 32MB")).unwrap();
    let (status, said) = ares(&["reload", pid]);
    assert!(status == 1 && said.contains("ares.yaml:8:5") && said.contains("The old rules stay"), "{said}");
    fs::write(&file, policy.replace("separate: true", "separate: true\n    memory: 32MB")).unwrap();
    assert_eq!(ares(&["reload", pid]), (0, "The new rules hold.\n".to_owned()));

    thread::scope(|scope| {
        let _on_any_end = Flag(&is_over);
        for _ in 0..4 {
            scope.spawn(|| {
                while !is_over.load(Ordering::Acquire) {
                    assert_eq!(tomcat.get("shop/now"), "read 202");
                    thread::sleep(Duration::from_millis(5));
                }
            });
        }
        assert!((0..500).any(|_| tomcat.get("copied/hoard").contains("ares has barred the sandbox apps&#47;copied")));
        let hoarder = figures(pid, "apps/copied");
        assert!(
            hoarder["barred"] == true && hoarder["live_memory"].as_u64() > hoarder["memory_limit"].as_u64(),
            "{hoarder}"
        );

        let spinning = scope.spawn(|| tomcat.get("blog/spin"));
        let is_found = (0..50).any(|_| figures(pid, "apps/blog")["busy_threads"] == 1);
        let (table, stopped) = (ares(&["status", pid]).1, ares(&["stop", pid, "apps/blog"]));
        assert!(
            is_found && table.lines().any(|it| it.starts_with("apps/blog") && it.contains("at Shop.java:")),
            "{table}"
        );
        assert_eq!(stopped, (0, "Stopped apps/blog.\n".to_owned()));
        assert!(spinning.join().unwrap().contains("CancellationException"));
        assert_eq!(tomcat.get("blog/now"), "read 202");
    });

    let (status, said) = ares(&["stop", pid, "apps/nope"]);
    assert!(status == 2 && said.contains("no sandbox `apps/nope`") && said.contains("apps/shop"), "{said}");
    Command::new("kill").args(["-STOP", pid]).status().unwrap();
    assert!(ares(&["status", pid]).1.contains("has not answered for 3 s"));
}

#[test]
fn a_process_that_cannot_be_operated_is_named_with_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let source = "class Idle { public static void main(String[] a) throws Exception { System.out.println(); System.in.read(); } }";
    fs::write(folder.path().join("Idle.java"), source).unwrap();
    let mut java = newest_jdk().tool("java");
    let mut bare = java
        .arg("-XX:TieredStopAtLevel=1")
        .arg(folder.path().join("Idle.java"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    std::io::Read::read_exact(bare.stdout.as_mut().unwrap(), &mut [0]).unwrap();
    let answers = [bare.id(), std::process::id(), 0x7fff_ffff].map(|pid| ares(&["status", &pid.to_string()]));
    bare.wait().unwrap();
    for ((status, said), cause) in answers.iter().zip(["has no ares agent", "is not a JVM", "there is no process"]) {
        assert!(*status == 2 && said.contains(cause), "{said}");
    }
}
