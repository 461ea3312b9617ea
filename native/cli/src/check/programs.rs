//! Which command rules hand over more than they seem to.

use std::path::Path;

use ares_policy::rules::commands::{CommandRule, Word};

/// Programs that run the code that their arguments name or hold, or else what comes on standard input.
const INTERPRETERS: &[&str] = &[
    "ash", "bash", "bun", "csh", "dash", "deno", "fish", "ghci", "groovy", "guile", "irb", "java", "jshell", "jython",
    "kotlin", "ksh", "lua", "luajit", "node", "nodejs", "ocaml", "perl", "php", "pwsh", "pypy", "python", "R",
    "Rscript", "ruby", "scala", "sh", "sqlite", "swipl", "tclsh", "tcsh", "zsh",
];

/// Programs that some argument, in any place, makes run another program.
const LAUNCHERS: &[&str] = &[
    "ant", "awk", "busybox", "cargo", "cc", "chroot", "clang", "cmake", "doas", "docker", "env", "find", "flock",
    "g++", "gawk", "gcc", "gdb", "go", "gradle", "gradlew", "ionice", "javac", "make", "mawk", "mvn", "mvnw", "nice",
    "nohup", "npm", "npx", "pip", "podman", "rsync", "script", "sed", "setsid", "ssh", "stdbuf", "strace", "su",
    "sudo", "tar", "taskset", "time", "timeout", "vi", "vim", "watch", "xargs", "zip",
];

/// The arguments with which an interpreter ends at once.
const QUERIES: &[&str] = &["--version", "-version", "-V", "--help"];

/// The program's name without its folder and version: `python` for `/usr/bin/python3.12`.
fn family(rule: &CommandRule) -> &str {
    let program = rule.0.first().map_or("", Word::text);
    program.rsplit('/').next().unwrap_or(program).trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '-')
}

fn is_free(word: &Word) -> bool {
    matches!(word, Word::AnyOne | Word::Rest)
}

/// The word that names the script that an interpreter runs.
pub fn script(rule: &CommandRule) -> Option<&Word> {
    let names_a_file = |word: &&Word| {
        let text = word.text();
        let is_source = Path::new(text).extension().is_some() || text.contains('/');
        is_source && !text.starts_with('-') && !text.contains(char::is_whitespace)
    };
    let mut fixed = rule.0.iter().skip(1).take_while(|word| !is_free(word));
    fixed.find(names_a_file).filter(|_| INTERPRETERS.contains(&family(rule)))
}

/// Why `rule` lets supervised code run anything, if it does.
pub fn loophole(rule: &CommandRule) -> Option<&'static str> {
    let (program, arguments) = rule.0.split_first()?;
    let (family, has_free) = (family(rule), arguments.iter().any(is_free));
    let is_interpreter = INTERPRETERS.contains(&family);
    let is_mere_option = |word: &Word| word.text().starts_with('-') && !QUERIES.contains(&word.text());
    if is_free(program) {
        Some("is any program")
    } else if is_interpreter && has_free && script(rule).is_none() {
        Some("is a shell or interpreter with free arguments")
    } else if is_interpreter && arguments.iter().all(is_mere_option) {
        Some("is a shell or interpreter that reads its code from standard input")
    } else if (LAUNCHERS.contains(&family) && has_free) || (family == "git" && arguments.first().is_some_and(is_free)) {
        Some("has free arguments, which can make it start other programs")
    } else {
        None
    }
}
