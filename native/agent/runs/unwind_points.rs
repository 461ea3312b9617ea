//! Where the breakpoints go that throw in a thread that is to end.
//!
//! No handler can keep an exception that is thrown at a loop's backward jump from leaving that loop. So breakpoints
//! there end even a loop that catches `Throwable`, and cannot spin in a handler that covers itself.

use std::collections::BTreeSet;

use ares_jvm::{Env, Frame, Instruction, Method};

use super::Runs;
use super::temporary_breakpoints::{Held, Purpose};

/// How much of a thread is to end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// It is somebody else's, and goes on once it has left the supervised code.
    SupervisedCode,
    /// The same, for a thread whose own code knows nothing of runs and must go on undisturbed, as an event loop.
    Borrowed,
}

/// How hard a thread is pressed. Each stage adds to the one before.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// Supervised loops throw, and `finally` blocks still run.
    Ask,
    /// So do the calls that supervised code makes.
    Insist,
    /// So do the loops of the trusted code that it has called, which may be left in disorder.
    Force,
}

/// Breakpoints in the methods that condemned threads run. They are cleared on drop.
pub struct UnwindPoints {
    breakpoints: Held,
    /// Each method, and whether its calls have breakpoints too.
    methods: BTreeSet<(Method, bool)>,
}

impl UnwindPoints {
    pub fn new(runs: &Runs) -> Self {
        Self { breakpoints: runs.breakpoints.hold(Purpose::Ending), methods: BTreeSet::new() }
    }

    pub fn place(&mut self, runs: &Runs, env: Env<'_>, frames: &[Frame], extent: Extent, stage: Stage) {
        // A runaway recursion has thousands of frames, and few methods.
        let mut seen = BTreeSet::new();
        let outermost_first: Vec<_> = frames.iter().rev().filter(|frame| seen.insert(frame.method)).collect();
        let (supervised, mut trusted): (Vec<&Frame>, Vec<_>) =
            outermost_first.into_iter().partition(|frame| runs.is_supervised(env, frame));
        // On a thread that goes on, the supervised code must neither pass an interrupt on, nor return as if all were well.
        let goes_on = extent != Extent::Whole;
        supervised.iter().for_each(|frame| self.place_in(frame.method, stage >= Stage::Insist || goes_on));
        if let Some(code) = supervised.first().filter(|_| goes_on).and_then(|it| it.method.instructions().ok()) {
            self.breakpoints.set(code.iter().filter(|it| it.is_return()).map(|it| it.position));
        }

        // With no supervised frame, as in a pool's idle worker, the trusted loops are all there is.
        let is_due = stage == Stage::Force || supervised.is_empty();
        if !is_due || trusted.iter().any(|frame| runs.must_finish(env, frame)) {
            return;
        }
        if goes_on {
            trusted.retain(|frame| supervised.first().is_some_and(|outermost| frame.depth < outermost.depth));
        }
        for frame in trusted {
            let class = frame.class_name(env);
            // A lock whose waiter is thrown out, there or further in, may be of no use afterwards.
            if class.starts_with("java.util.concurrent.locks.") && stage < Stage::Force {
                break;
            }
            if !class.starts_with("jdk.internal.") && !class.starts_with("java.lang.VirtualThread") {
                self.place_in(frame.method, false);
            }
        }
    }

    fn place_in(&mut self, method: Method, at_calls: bool) {
        // A native method has no code.
        if let Some(code) = self.methods.insert((method, at_calls)).then(|| method.instructions().ok()).flatten() {
            let is_chosen = |instruction: &Instruction| instruction.closes_loop || (at_calls && instruction.is_call());
            self.breakpoints.set(code.into_iter().filter(is_chosen).map(|instruction| instruction.position));
        }
    }
}
