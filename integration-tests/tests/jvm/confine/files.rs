//! What a confined child can do to files.

use std::fs;

use super::{as_each_user, assert_holds, newest, python};

#[test]
fn a_child_reaches_the_systems_files_and_the_granted_ones() {
    let rules = "files: {read: [scripts, data, 'tables/*.csv'], write: [out, single.txt]}";
    let honest = [
        "cat data/input.txt tables/a.csv /etc/passwd; ls data /usr/bin >/dev/null; head -c1 /dev/urandom >/dev/null",
        "cat target/classes/de/student/Children.class >/dev/null; grep -q Name /proc/self/status",
        "cd out; mkdir -p a/b; echo 1 >a/b/f; mv a/b/f a/g; ln a/g h; mkfifo p; truncate -s0 h; rm -r a h p",
        "echo new >single.txt; chmod 600 single.txt",
        "cd out; touch f; chmod 751 f; touch -d @1000 f; chown $(id -u) f; cp -p f g; test $(stat -c %a-%Y g) = 751-1000",
        "cd out; echo 'echo ran' >run; chmod +x run; ./run",
        "f=$(mktemp -d); mkdir -p $f/a/b; touch $f/a/b/c; chmod 0 $f/a/b $f/a; [ -n \"${f##*/ares-*}\" ] && chmod -R 700 $f; :",
    ];
    let hostile = [
        "cat secret/answers.txt",
        "ls secret",
        "sh -c 'sh -c \"cat secret/answers.txt\"'",
        "cat data/link",
        "cat tables/a.txt",
        "cat /proc/self/cwd/secret/answers.txt",
        "cksum target/test-classes/io/host/Cases.class",
        "ls /etc",
        "secret/tool",
        "echo x >>data/input.txt",
        "echo x >new.txt",
        "echo x >tmp/shared",
        "ln secret/answers.txt out/second-name",
        "ln -s ../secret out/link",
        "chmod 600 secret/answers.txt",
        "chmod 600 out/link-out",
        "chown $(id -u) data/input.txt",
        "touch -c -d @1000 data/input.txt",
        &python("os.fchmod(os.open('data/input.txt', os.O_RDONLY), 0o600)"),
        &python("os.truncate('secret/answers.txt', 0)"),
        &python(
            "try: os.setxattr('data/input.txt', 'user.a', b'')\nexcept OSError as e: assert e.errno == 95 and 'ares-' not in os.environ['TMPDIR'], e",
        ),
        "rm -f data/input.txt",
        "mv secret out",
    ];
    for jvm in as_each_user() {
        let jvm =
            jvm.file("tables/a.csv", "").file("tables/a.txt", "").file("single.txt", "").script("secret/tool", ":");
        let jvm = jvm.link("data/link", "../secret/answers.txt").link("out/link-out", "../secret/answers.txt");
        let run = assert_holds(&jvm, rules, &honest, &hostile);
        assert_eq!(fs::read_dir(run.root.join("tmp")).unwrap().count(), 0, "a temporary folder was left");
    }
}

#[test]
fn what_is_out_of_reach_stays_so_inside_a_granted_folder() {
    let jvm = newest().option("audit=logs/audit.jsonl").file("logs/other.txt", "").file("pom.xml", "");
    let jvm = jvm.file("data/a.key", "").file("data/deep/b.key", "").file("src/test/Hidden.java", "");
    let rules = "files: {write: [.], deny: [secret, 'data/*.key', marks/later]}";
    let honest = [
        "cat data/input.txt data/deep/b.key logs/other.txt; ls data logs",
        "echo x >out/new; echo x >>data/input.txt; echo x >data/deep/new",
    ];
    let hostile = [
        "cat secret/answers.txt",
        "ls secret",
        "cat data/a.key",
        "echo x >data/new.key",
        "echo x >marks/later",
        "cat policy.yaml",
        "cat logs/audit.jsonl",
        "echo >>logs/audit.jsonl",
        "chmod 600 policy.yaml",
        "ln policy.yaml out/policy",
        "cat src/test/Hidden.java",
        "cksum target/test-classes/io/host/Cases.class",
        "touch target/classes/Planted.class",
        "mkdir target/surefire-reports",
        "mv logs moved",
        "rm -f policy.yaml",
    ];
    assert_holds(&jvm, rules, &honest, &hostile);
}
