//! `ares explain`.

use insta::assert_snapshot;

use crate::Project;

#[test]
fn gives_the_verdict_and_the_rule() {
    let policy = r#"
commands: {allow: [[./git, log, "**"]], environment: LANG}
files: {read: data, write: [out, p], deny: data/answers.txt}
network: {connect: ["127.0.0.1:80", "*.example.org:443", "unix:db.sock"]}
threads: {max: 2}
exit: allow"#;
    let project = Project::new().file("p", policy).file("git", "");
    let questions = [
        "command ./git log --help",
        "command ./git push",
        "command './git log'",
        "command --env PAGER ./git log",
        "command --directory out ./git log",
        "file data/in.txt",
        "file read out/../data/answers.txt",
        "file write out/new",
        "file delete p",
        "network localhost:80",
        "network connect www.example.org:443",
        "network connect [::1]:80",
        "network listen 127.0.0.1:80",
        "network connect unix:db.sock",
        "network resolve example.com",
        "network connect localhost",
        "thread a.Main --alive 1",
        "thread a.Main --alive 2",
        "exit",
        "native-code",
    ];
    let answers = questions.map(|it| format!("$ {it}\n{}", project.ares(&format!("explain p {it}"))));
    assert_snapshot!(answers.join("\n\n"));
}

#[test]
fn an_invalid_policy_is_no_denial() {
    assert_eq!(Project::new().file("p", "exit: no").ares("explain p exit").status, 2);
}
