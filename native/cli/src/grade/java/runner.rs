//! Runs a submission's tests in a guarded JVM, with `Runner.java`.

use std::collections::BTreeSet;
use std::env;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::compiler::{Compiler, Request};
use super::events::{Results, Tree};
use super::process::{GLANCE, check_for_interrupt};
use super::{Fence, field, java};
use crate::grade::exercise::{Exercise, Javac};
use crate::grade::room::Room;
use crate::launch::Flag;

/// Without these, SerialGC does not let a time limit interrupt a compiled counted loop.
const LOOP_FLAGS: [&str; 2] = ["-XX:+UseCountedLoopSafepoints", "-XX:LoopStripMiningIter=1000"];
/// So much of what a JVM prints is kept.
const MOST_OUTPUT: u64 = 1 << 20;
/// A submission gets so many JVMs, if it keeps ending them.
const MOST_JVMS: usize = 50;

/// What is the same for all submissions.
pub struct Runner<'a> {
    pub exercise: &'a Exercise,
    /// Holds the runner's classes, the agent and the policy, under names that `-agentpath` can spell.
    pub tools: PathBuf,
    pub fence: Fence,
    /// In bytes, unless the build says otherwise.
    pub heap: u64,
    /// A JVM in which no test begins or ends for so long is killed.
    pub patience: Duration,
    /// So is one that makes more tests than this, as from a submission's endless iterator.
    pub most_tests: usize,
}

/// How the tests of one submission went.
pub struct Run {
    pub results: Results,
    /// Why a JVM ended before its tests did, if one did.
    pub crash: Option<String>,
}

impl Runner<'_> {
    /// Fills the folder of tools.
    pub fn install(&self, compiler: &mut Compiler, library: &Path) -> Result<()> {
        std::os::unix::fs::symlink(library, self.tools.join("libares.so"))?;
        let (sources, output) = (&[self.tools.join("Runner.java")], &self.tools.join("classes"));
        fs::write(&sources[0], include_str!("Runner.java"))?;
        fs::create_dir(output)?;
        // Each `+` would otherwise cost the start of every JVM some milliseconds.
        let options = vec!["-XDstringConcat=inline".to_owned()];
        let javac = &Javac { class_path: self.exercise.class_path.clone(), options, ..Javac::default() };
        let answer =
            compiler.compile(&Request { javac, sources, output, submission: None, reserved: &BTreeSet::new() })?;
        match answer.errors.first() {
            Some(error) => bail!("grading takes a JDK 17 or later, and JUnit 5.8 or later: {}", error.message),
            None => Ok(()),
        }
    }

    /// Runs the tests of these classes. Where a JVM ends too soon, the next takes up the tests that are left.
    pub fn run(&self, room: &Room, classes: &[String]) -> Result<Run> {
        let (mut tree, mut crash) = (Tree::default(), None);
        for _ in 0..MOST_JVMS {
            let end = self.run_once(room, classes, &mut tree)?;
            if !tree.is_ready {
                let output = fs::read(room.output()).unwrap_or_default();
                let cause = tree.breakdown.unwrap_or_else(|| String::from_utf8_lossy(&output).trim().to_owned());
                bail!("the tests' JVM does not start: {cause}");
            }
            if tree.is_done {
                break;
            }
            let why = tree.breakdown.take().map_or(end, |thrown| format!("JUnit gave up: {thrown}"));
            if !tree.blame(crash.insert(why)) {
                break;
            }
        }
        Ok(Run { results: tree.results(crash.as_deref().unwrap_or("The test did not run.")), crash })
    }

    /// Gives what to say of a test that was running at the end.
    fn run_once(&self, room: &Room, classes: &[String], tree: &mut Tree) -> Result<String> {
        let (events, orders) = (room.path().join("events"), room.path().join("orders"));
        let selection = &self.exercise.selection;
        let lines = (classes.iter().map(|it| field("class", it)))
            .chain(selection.tags.iter().map(|it| field("tag", it)))
            .chain(selection.excluded_tags.iter().map(|it| field("without-tag", it)))
            .chain(tree.over().map(|it| field("over", it)));
        fs::write(&orders, lines.collect::<Vec<_>>().join("\n"))?;
        let mut told = BufReader::new(File::create(&events).and_then(|_| File::open(&events))?);

        let flag = self.flag(room)?;
        let (mut printed, writer) = io::pipe()?;
        let mut java = self.command(room, &flag)?;
        java.args([&events, &orders, &room.project().join(&self.exercise.main.classes)]);
        java.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        let process = self.fence.start(&mut java, room.path())?;
        drop(java);
        let mut output = File::options().append(true).create(true).open(room.output())?;
        let room_left = MOST_OUTPUT.saturating_sub(output.metadata()?.len());
        let copier = thread::spawn(move || {
            io::copy(&mut printed.by_ref().take(room_left), &mut output)?;
            io::copy(&mut printed, &mut io::sink())
        });

        let (mut line, mut last_event, most_tests) = (String::new(), Instant::now(), tree.tests + self.most_tests);
        let why = loop {
            check_for_interrupt()?;
            let end = process.end()?;
            while tree.tests <= most_tests && told.read_line(&mut line)? > 0 && line.ends_with('\n') {
                tree.take(&line);
                line.clear();
                last_event = Instant::now();
            }
            match end {
                _ if tree.tests > most_tests => break "The test made too many cases, and was stopped.".to_owned(),
                Some(end) => break format!("The JVM ended with {end} before the test did."),
                None if last_event.elapsed() > self.patience => break "The test hung, and was stopped.".to_owned(),
                None => thread::sleep(GLANCE),
            }
        };
        drop(process);
        // A command that has left the process group may keep the pipe open for ever.
        let deadline = Instant::now() + Duration::from_secs(1);
        while !copier.is_finished() && Instant::now() < deadline {
            thread::sleep(GLANCE);
        }
        Ok(why)
    }

    fn flag(&self, room: &Room) -> Result<Flag> {
        let Exercise { main, test, .. } = self.exercise;
        let mut flag = Flag::new(&self.tools.join("libares.so"))?;
        flag.path("", &self.tools.join("policy.yaml"))?;
        flag.path("audit=", &room.audit_log())?;
        for folder in main.outputs() {
            flag.path("main=", &room.project().join(folder))?;
        }
        for folder in test.folders().map(|it| room.project().join(it)).filter(|it| it.exists()) {
            flag.path("tests=", &folder)?;
        }
        self.exercise.agent_options().for_each(|option| flag.option(&option));
        Ok(flag)
    }

    fn command(&self, room: &Room, flag: &Flag) -> Result<Command> {
        let Exercise { root, main, test, class_path, jvm_arguments, environment, java_home, .. } = self.exercise;
        let project = room.project();
        let in_room = |text: &String| text.replace(&*root.to_string_lossy(), &project.to_string_lossy());
        let mut java = java(java_home);
        java.current_dir(&project).envs(environment.iter().map(|(name, value)| (name, in_room(value))));
        // Neither depends on the machine, so that grades do not.
        java.arg(format!("-Xmx{}k", self.heap >> 10));
        if !jvm_arguments.iter().any(|it| it.starts_with("-XX:+Use") && it.ends_with("GC")) {
            java.arg("-XX:+UseSerialGC");
        }
        java.args(LOOP_FLAGS).args(jvm_arguments.iter().map(in_room));
        java.arg(format!("-Djava.io.tmpdir={}", room.temporary().display())).env("TMPDIR", room.temporary());

        let class_path = (test.outputs().map(|it| project.join(it)))
            .chain([self.tools.join("classes")])
            .chain(class_path.iter().cloned())
            .chain(main.outputs().map(|it| project.join(it)));
        java.arg(flag.text()).arg("-cp").arg(env::join_paths(class_path)?).arg("io.github.aresagent.grade.Runner");
        Ok(java)
    }
}
