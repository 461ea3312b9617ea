//! Real programs at real work, and finding out why one has failed.

use std::path::Path;

use ares_integration_tests::{agent, skip};

use super::{newest, policy, python, run_scripts};

const RULES: &str = "files: {read: [scripts, data], write: [out]}";

#[test]
fn common_tools_work_confined() {
    if let Some(tool) = ["python3", "git", "gcc"].iter().find(|tool| !Path::new("/usr/bin").join(tool).exists()) {
        return skip(&format!("there is no /usr/bin/{tool}"));
    }
    let jvm = newest().file("home/.gitconfig", "[user]\nname = Host").file("data/helper.py", "ANSWER = 42");
    let jvm = jvm.file("data/a.c", "#include <stdio.h>\nint main(void) { printf(\"%d\", 6 * 7); }");
    let jvm = jvm.file("data/A.java", "class A { public static void main(String[] a) { System.out.print(6 * 7); } }");
    let jvm = jvm.file(
        "data/check.py",
        "import concurrent.futures, helper, json, shutil, subprocess, tempfile
with tempfile.NamedTemporaryFile('w') as file:
    json.dump(concurrent.futures.ThreadPoolExecutor().submit(lambda: helper.ANSWER).result(), file)
    file.flush()
    shutil.copy2(file.name, 'out/result.json')
subprocess.run(['cat', 'out/result.json'], check=True)",
    );
    let bin = jvm.jdk.home.join("bin").display().to_string();
    let scripts = [
        "seq 50 | sort -rn | sed -n 9p | tee out/n >/dev/null; tar -C out -czf out/n.tgz n; cat <<END\n$(tar -xzOf out/n.tgz)\nEND",
        "python3 data/check.py",
        "cd out; git init -q a; cd a; echo 42 >f; git add f; git -c user.name=A -c user.email=a@b commit -qm one\n\
         git gc -q; git clone -q . ../b; git -C ../b show HEAD:f",
        "gcc -O1 data/a.c -o out/a.out; out/a.out",
        &format!("{bin}/javac -J-XX:TieredStopAtLevel=1 -d out data/A.java; {bin}/java -cp out A"),
    ];
    // As `ares run` names it. A confined JVM could not read that policy.
    let jvm =
        jvm.without_agent().env("JAVA_TOOL_OPTIONS", &format!("\"-agentpath:{}=policy.yaml\"", agent().display()));
    let run = run_scripts(&jvm.policy(&policy("true", RULES)), &[&scripts[..], &["cat secret/answers.txt"]].concat());
    (0..scripts.len()).for_each(|number| assert_eq!(run.value(&format!("script {number}")), "0: 42", "{run}"));
    assert!(run.value(&format!("script {}", scripts.len())).contains("Permission denied"), "{run}");
}

#[test]
fn the_user_finds_out_that_the_policy_was_the_cause() {
    let jvm = newest().policy(&policy("true", RULES)).option("audit=audit.jsonl").script("secret/tool", ":");
    let scripts = [
        "cat data/input.txt data/missing secret/missing",
        "cd secret; cat answers.txt",
        "echo >new.txt",
        "secret/tool",
        "chmod 600 data/input.txt",
        "rm -f data/input.txt",
        &python("socket()"),
    ];
    let run = run_scripts(&jvm, &scripts[..2]);
    assert!(run.stderr.lines().count() == 1 && run.stderr.contains("`sh` ended with status 1"), "{run}");
    assert!(run.stderr.contains("`trace=commands`") && run.read("audit.jsonl").is_empty(), "{run}");

    let run = run_scripts(&jvm.option("trace=commands"), &scripts);
    let start = "ares: the policy kept the confined command `sh` from this: ";
    let said = run.stderr.replace(start, "").replace(&format!("{}/", run.root.display()), "");
    let expected =
        "read secret/answers.txt\ncreate new.txt\nread secret/tool\noverwrite data/input.txt\ndelete data/input.txt\n";
    assert!(said.starts_with(expected) && said.ends_with("use the network\n"), "{run}");
    let first: serde_json::Value = serde_json::from_str(run.read("audit.jsonl").lines().next().unwrap()).unwrap();
    assert_eq!([&first["kind"], &first["child"], &first["offender"]], ["file", "sh", "de.student.Children.script"]);
}
