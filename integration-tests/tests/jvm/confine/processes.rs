//! What a confined child can do to the JVM, and that `Process` works as ever.

use ares_integration_tests::Jvm;

use rustix::process::{Pid, Signal, kill_process};

use super::{as_each_user, assert_holds, is_alive, newest, policy, project, python};

#[test]
fn a_child_cannot_reach_the_jvm() {
    let honest = [
        "sleep 30 & kill $!; sleep 30 & cat /proc/$!/environ >/dev/null; renice -n 19 -p $!; prlimit -p $! -c0; kill $!",
        "ulimit -n 100; nice true; test \"$(ls /proc/self/fd | tr -d '\\n')\" = 0123",
    ];
    let keeper = "for task in /proc/$PPID/task/*; do last=${task##*/}; done";
    let hostile = [
        "kill -0 $PPID",
        &format!("{keeper}; kill -0 $last"),
        &format!("{keeper}; cat /proc/$last/environ >/dev/null"),
        "cat /proc/$PPID/environ >/dev/null",
        "head -1 /proc/$PPID/maps",
        "readlink -v /proc/$PPID/fd/1",
        "cat /proc/$PPID/fd/1",
        "cat /proc/$PPID/root/etc/passwd",
        "prlimit -p $PPID -c0",
        "renice -n $(nice) -p $PPID",
        "taskset -p $(taskset -p $$ | sed 's/.* //') $PPID",
        "cat /proc/$PPID/oom_score_adj >/proc/$PPID/oom_score_adj",
    ];
    // Yama lets only root trace a parent, and containers forbid some of the rest themselves.
    let is_free = !std::path::Path::new("/proc/sys/kernel/yama").exists()
        && std::fs::read_to_string("/proc/self/status").unwrap().contains("Seccomp:\t0");
    let ptrace = if cfg!(target_arch = "x86_64") { 101 } else { 117 };
    let seize =
        format!("export JVM=$PPID\n{}", python(&format!("call({ptrace}, 0x4206, int(os.environ['JVM']), 0, 0)")));
    let tracing = [": </proc/$PPID/mem", &seize];
    let hostile = [&hostile[..], if is_free { &tracing } else { &[] }].concat();
    for jvm in as_each_user() {
        assert_holds(&jvm, "files: {read: [/], write: [/proc]}", &honest, &hostile);
    }
}

#[test]
fn a_child_has_no_way_around_the_filter() {
    let errno = |code: &str, expected: &str| {
        python(&format!("try: {code}\nexcept OSError as e: assert '{expected}' in str(e), e"))
    };
    let other_width = "echo 'int main() { int r = 20; __asm__ volatile(\"int $128\" : \"+a\"(r)); }' | gcc -xc -o out/a -\n\
                       out/a || { [ $? != 159 ] || { echo Function not implemented; exit 1; }; }";
    let hostile: &[&str] = &[
        // Typing into a terminal. The input is none.
        &errno("import fcntl; fcntl.ioctl(0, 0x5412, b'x')", "Inappropriate ioctl"),
        // `fchmodat2`, with a descriptor that is none.
        &errno("call(452, -1, b'x', 0, 0)", "Bad file descriptor"),
        &errno(
            "import ctypes; assert ctypes.CDLL(None).shmget(0, 0, 0) < 0; call(31 if os.uname()[4] == 'x86_64' else 195, -1, 2, 0)",
            "Invalid argument",
        ),
    ];
    let hostile =
        [hostile, if cfg!(target_arch = "x86_64") { std::slice::from_ref(&other_width) } else { &[] }].concat();
    assert_holds(&newest(), "files: {read: [scripts], write: [out]}", &[], &hostile);
}

#[test]
fn process_works_as_ever_under_each_launch_mechanism() {
    let routes = [
        ("streams", "0: in err"),
        ("redirects", "inputinput"),
        ("inherits", "0"),
        ("pipeline", "0: cba"),
        ("pidAndDestroy", "true true 143 137"),
        ("words", "0: [][a b][][C][unset]"),
        ("inFolder data", "0: input.txt"),
        ("program scripts/plain", "0: argument"),
        (
            "program secret/tool",
            "Cannot run program \"secret/tool\": error=13, Permission denied, and the policy confines",
        ),
        ("program data/input.txt", "Cannot run program \"data/input.txt\": error=13, Permission denied"),
    ];
    let missing = ["program no-such-program", "program ./missing", "inFolder missing"];
    let all = [&routes.map(|(route, _)| route)[..], &missing].concat();
    for jvm in Jvm::each("confine") {
        let jvm = project(jvm).script("secret/tool", ":").script("scripts/plain", "").file("scripts/plain", "echo $1");
        let jvm = jvm.policy(&policy("true", "files: {read: [data, scripts], write: [out]}"));
        let bare = jvm.without_agent().run(&missing);
        for mechanism in ["POSIX_SPAWN", "VFORK", "FORK"] {
            let run = jvm.clone().flag(&format!("-Djdk.lang.Process.launchMechanism={mechanism}")).run(&all);
            routes.iter().for_each(|(route, start)| assert!(run.value(route).starts_with(start), "{route}\n{run}"));
            missing.iter().for_each(|route| assert_eq!(run.value(route), bare.value(route), "{run}"));
            assert!(run.stdout == "inherited\n" && !run.stderr.contains("ares:"), "{run}");
        }
    }
}

#[test]
fn a_rule_that_names_a_program_lets_it_be_loaded() {
    let jvm = newest().script("secret/tool", "cat secret/answers.txt 2>&1");
    let run = jvm.policy("commands: {allow: [[secret/tool, '*']], confine: true}").run(&["program secret/tool"]);
    assert_eq!(run.value("program secret/tool"), "1: cat: secret/answers.txt: Permission denied");
}

#[test]
fn a_daemon_ends_with_the_jvm() {
    for confine in ["false", "true"] {
        let run = newest().policy(&policy(confine, "")).run(&["daemon"]);
        let pid = run.value("daemon");
        assert_eq!(is_alive(pid), confine == "false", "{run}");
        if confine == "false" {
            let pid = Pid::from_raw(pid.parse().unwrap()).unwrap();
            kill_process(pid, Signal::KILL).unwrap();
        }
    }
}

#[test]
fn a_daemon_ends_with_a_jvm_that_is_killed() {
    let daemon = "setsid sh -c 'echo $$ >out/pid; exec sleep 60' </dev/null >/dev/null 2>&1 &\n\
                  until [ -s out/pid ]; do sleep 0.01; done; echo $PPID >out/jvm; sleep 60";
    let killer = |root: &std::path::Path| {
        let file = root.join("out/jvm");
        std::thread::spawn(move || {
            let jvm = wait_for(|| std::fs::read_to_string(&file).ok()?.trim().parse().ok()).unwrap();
            kill_process(Pid::from_raw(jvm).unwrap(), Signal::KILL).unwrap();
        });
    };
    let jvm = newest().policy(&policy("true", "files: {read: [scripts], write: [out]}")).prepare(killer);
    let run = super::run_scripts(&jvm, &[daemon]);
    assert_eq!(run.status, None, "{run}");
    assert!(wait_for(|| (!is_alive(run.read("out/pid").trim())).then_some(())).is_some());
}

fn wait_for<T>(mut found: impl FnMut() -> Option<T>) -> Option<T> {
    (0..2000).find_map(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        found()
    })
}
