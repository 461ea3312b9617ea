//! Times work in steady state. Two JVMs warm up together, and then take short turns, so that both meet the same machine.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use ares_integration_tests::{Tomcat, newest_jdk};

use crate::lab::Lab;
use crate::rows::{Clock, Side};

const TURNS: usize = 20;
const CLIENTS: usize = 4;
/// The JIT compiler shares the processors with two servers and their clients.
const TOMCAT_WARM_UP: Duration = Duration::from_secs(45);
const TOMCAT_TURN: Duration = Duration::from_millis(100);

/// The processor time of a process's threads.
fn processor_seconds(process: u32) -> f64 {
    let threads = fs::read_dir(format!("/proc/{process}/task")).expect("it runs").flatten();
    let times = threads.filter_map(|it| fs::read_to_string(it.path().join("schedstat")).ok());
    times.filter_map(|text| text.split(' ').next()?.parse::<f64>().ok()).sum::<f64>() / 1e9
}

/// The second's time for a batch against the first's. `turn` has one of them work, and gives its number of batches.
fn compare(processes: [u32; 2], clock: Clock, mut turn: impl FnMut(usize) -> f64) -> f64 {
    let start = Instant::now();
    let mut cost = |index: usize| {
        let read = || match clock {
            Clock::Processor => processor_seconds(processes[index]),
            Clock::Wall => start.elapsed().as_secs_f64(),
        };
        let (before, batches) = (read(), turn(index));
        (read() - before) / batches
    };
    let mut ratios: Vec<f64> =
        (0..TURNS).map(|round| if round % 2 == 0 { cost(1) / cost(0) } else { cost(0).recip() * cost(1) }).collect();
    // The middle half, since a collection or a neighbour on the machine can hit either side.
    ratios.sort_by(f64::total_cmp);
    let middle = &ratios[TURNS / 4..TURNS - TURNS / 4];
    (middle.iter().map(|ratio| ratio.ln()).sum::<f64>() / middle.len() as f64).exp()
}

struct Timer(Child, BufReader<ChildStdout>);

impl Timer {
    fn turn(&mut self) -> f64 {
        let mut answer = String::new();
        writeln!(self.0.stdin.as_ref().expect("it is piped"))
            .and_then(|()| self.1.read_line(&mut answer))
            .expect("it runs");
        answer.trim().parse().expect("the timer prints a number")
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        drop(self.0.wait());
    }
}

pub fn in_loop(lab: &Lab, sides: [Side; 2], method: &str, clock: Clock) -> f64 {
    let mut timers = sides.map(|side| {
        let mut java = lab.java(side, &["-Xms512m", "-Xmx512m", "bench.Timer", method]);
        let mut child = java.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("java starts");
        let answers = BufReader::new(child.stdout.take().expect("it is piped"));
        Timer(child, answers)
    });
    timers.iter_mut().for_each(|timer| _ = timer.turn());
    compare([timers[0].0.id(), timers[1].0.id()], clock, |index| timers[index].turn())
}

/// Has a few clients ask for a servlet and a page for that long, and gives the number of requests.
fn load(tomcat: &Tomcat, time: Duration) -> f64 {
    let end = Instant::now() + time;
    let ask = |path: &&str| assert_eq!(tomcat.get(path), "read 202");
    let client = || ["shop/now", "blog/page.jsp"].iter().cycle().take_while(|_| Instant::now() < end).map(ask).count();
    thread::scope(|scope| {
        [(); CLIENTS].map(|()| scope.spawn(client)).map(|it| it.join().expect("all were answered") as f64)
    })
    .iter()
    .sum()
}

pub fn in_tomcat() -> f64 {
    let warmed_up = |has_agent| {
        let tomcat = Tomcat::start(newest_jdk(), has_agent, "-Xms512m -Xmx512m").expect("the benchmark needs Maven");
        load(&tomcat, TOMCAT_WARM_UP);
        tomcat
    };
    let both = thread::scope(|scope| {
        [false, true].map(|it| scope.spawn(move || warmed_up(it))).map(|it| it.join().expect("it is up"))
    });
    compare([both[0].process.id(), both[1].process.id()], Clock::Processor, |index| load(&both[index], TOMCAT_TURN))
}
