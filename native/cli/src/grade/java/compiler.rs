//! Talks to `Compiler.java`.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::process::{GLANCE, Process, check_for_interrupt};
use super::{field, fields, java};
use crate::grade::exercise::Javac;

/// Some short programs keep javac's type inference busy for years.
const TIME_LIMIT: Duration = Duration::from_secs(120);

/// A JVM that is started at its first use, and again after a program has ended it.
pub struct Compiler {
    java_home: PathBuf,
    program: PathBuf,
    server: Option<(Process, Receiver<String>)>,
}

pub struct Request<'a> {
    pub javac: &'a Javac,
    pub sources: &'a [PathBuf],
    pub output: &'a Path,
    /// If these are tests, the folder of the submission's classes. It comes last, so that it shadows nothing.
    pub submission: Option<&'a Path>,
    /// Classes that are the tests' own, though they may be missing from the sources.
    pub reserved: &'a BTreeSet<String>,
}

#[derive(Default)]
pub struct Answer {
    /// Empty if the classes were written.
    pub errors: Vec<Diagnostic>,
    /// The tests' top-level classes.
    pub declared: BTreeSet<String>,
    /// Names in the tests that lead to the submission, and could mean something else.
    pub contested: BTreeSet<String>,
}

pub struct Diagnostic {
    /// Empty if it is about no file.
    pub file: PathBuf,
    pub line: Option<usize>,
    pub message: String,
}

impl Compiler {
    /// Puts the program into `folder`, unless it is there.
    pub fn new(java_home: &Path, folder: &Path) -> Result<Self> {
        let program = folder.join("Compiler.java");
        if !program.exists() {
            fs::write(&program, include_str!("Compiler.java"))?;
        }
        Ok(Self { java_home: java_home.to_owned(), program, server: None })
    }

    pub fn compile(&mut self, request: &Request<'_>) -> Result<Answer> {
        let (mut process, lines) = self.server.take().map_or_else(|| self.start(), Ok)?;
        // If it has ended, its last words are among the lines.
        drop(writeln!(process.0.stdin.as_mut().context("javac has no input")?, "{}", request.line()));

        let (mut answer, mut warnings, mut noise) = (Answer::default(), Vec::new(), Vec::new());
        let deadline = Instant::now() + TIME_LIMIT;
        let trouble = loop {
            check_for_interrupt()?;
            let line = match lines.recv_timeout(GLANCE) {
                _ if Instant::now() > deadline => break format!("javac took more than {} s", TIME_LIMIT.as_secs()),
                Ok(line) => line,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => break format!("javac gave up: {}", noise.join("\n")),
            };
            match fields(&line).iter().map(String::as_str).collect::<Vec<_>>()[..] {
                [kind @ ("error" | "warning"), file, line, message] => {
                    let list = if kind == "error" { &mut answer.errors } else { &mut warnings };
                    list.push(Diagnostic { file: file.into(), line: line.parse().ok(), message: message.to_owned() });
                }
                ["unusable", why] => {
                    bail!("the javac in {} cannot compile this exercise: {why}", self.java_home.display())
                }
                ["declared", class] => _ = answer.declared.insert(class.to_owned()),
                ["contested", name] => _ = answer.contested.insert(name.to_owned()),
                ["failed"] if request.javac.options.iter().any(|it| it == "-Werror") => {
                    answer.errors.append(&mut warnings)
                }
                ["failed"] if answer.errors.is_empty() => break format!("javac gave up: {}", noise.join("\n")),
                ["done"] => {
                    self.server = Some((process, lines));
                    return Ok(answer);
                }
                _ if noise.len() < 5 && !line.starts_with('\t') => noise.push(line),
                _ => {}
            }
        };
        answer.errors = vec![Diagnostic { file: PathBuf::new(), line: None, message: trouble }];
        Ok(answer)
    }

    fn start(&self) -> Result<(Process, Receiver<String>)> {
        let (reader, writer) = io::pipe()?;
        let mut java = java(&self.java_home);
        java.env("LC_ALL", "C.UTF-8").args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx1g", "-Xss8m"]);
        // Without a class path, it would be the working directory, which may be a submission.
        java.arg("-cp").arg(self.program.with_file_name("nothing")).arg(&self.program);
        let process = Process::start(java.stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer))?;
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|it| sender.send(it)));
        Ok((process, lines))
    }
}

impl Request<'_> {
    fn line(&self) -> String {
        let Javac { class_path, processors, options, encoding } = self.javac;
        let mut line = vec![field("output", self.output), field("encoding", encoding.as_deref().unwrap_or("UTF-8"))];
        line.extend(class_path.iter().map(|it| field("library", it)));
        line.extend(self.submission.iter().flat_map(|it| [field("library", it), field("submission", it)]));
        line.extend(processors.iter().map(|it| field("processor", it)));
        line.extend(["-g"].into_iter().chain(options.iter().map(String::as_str)).map(|it| field("option", it)));
        line.extend(self.reserved.iter().map(|it| field("reserved", it)));
        line.extend(self.sources.iter().map(|it| field("source", it)));
        line.join(" ")
    }
}
