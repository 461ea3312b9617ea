//! The thread that starts a confined child, and stays until the last of its family has ended.

use std::os::fd::OwnedFd;
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, Condvar, Mutex, PoisonError, Weak};
use std::time::Duration;
use std::{io, thread};

use rustix::event::{EventfdFlags, PollFd, PollFlags, Timespec, eventfd, poll};
use rustix::io::Errno;
use rustix::process::Pid;
use rustix::thread::{CapabilitySet, capabilities, set_capabilities, set_no_new_privs};

use super::notification::Notification;
use super::scratch::Scratch;
use super::signals::Scoped;
use super::{Child, Failure, Job, Support, rulesets, spawn, variables};
use crate::os::process;

const STACK_SIZE: usize = 512 << 10;
/// A killed process takes a moment to let go of its ports and files.
const PATIENCE: Duration = Duration::from_secs(1);
/// Where the keeper cannot kill, some may never end.
const LITTLE_PATIENCE: Duration = Duration::from_millis(100);
/// With no listener, nothing says when a family has ended.
const LOOK_AGAIN: Timespec = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };

/// What a child of root keeps, so that it can work on granted files of other users and on granted ports.
const KEPT: CapabilitySet = CapabilitySet::DAC_OVERRIDE
    .union(CapabilitySet::FOWNER)
    .union(CapabilitySet::CHOWN)
    .union(CapabilitySet::NET_BIND_SERVICE);

/// A confined child and all its descendants, whatever their parents, groups and sessions are.
#[derive(Clone)]
pub struct Family {
    /// Written to, it has the keeper kill them. It is closed when they have ended.
    order: Weak<OwnedFd>,
    has_ended: Arc<(Mutex<bool>, Condvar)>,
    patience: Duration,
}

impl Family {
    /// Kills those that are left. Without Landlock's scope for signals, the caller has to find them.
    pub fn kill(&self) {
        self.order.upgrade().iter().for_each(|order| _ = rustix::io::write(order, &1_u64.to_ne_bytes()));
    }

    pub fn has_ended(&self) -> bool {
        *self.has_ended.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits a moment for them to end, and for their temporary folder to go.
    pub fn wait(&self) {
        let (has_ended, change) = &*self.has_ended;
        let has_ended = has_ended.lock().unwrap_or_else(PoisonError::into_inner);
        drop(change.wait_timeout_while(has_ended, self.patience, |has_ended| !*has_ended));
    }

    fn note_end(&self) {
        *self.has_ended.0.lock().unwrap_or_else(PoisonError::into_inner) = true;
        self.has_ended.1.notify_all();
    }
}

impl Support {
    /// Starts a child that is held to as much of its plans as this kernel can.
    pub fn start(&'static self, job: Job) -> Result<Child, Failure> {
        let order = Arc::new(eventfd(0, EventfdFlags::CLOEXEC).map_err(io::Error::from)?);
        let patience = if self.signal_scope.is_some() { PATIENCE } else { LITTLE_PATIENCE };
        let family = Family { order: Arc::downgrade(&order), has_ended: Arc::default(), patience };
        let (report, outcome) = mpsc::sync_channel(1);
        let keep = move || {
            if let Err(failure) = keep(self, job, &order, &family, &report) {
                let _ = report.send(Err(failure));
            }
            family.note_end();
        };
        thread::Builder::new()
            .name("ares-keeper".into())
            .stack_size(STACK_SIZE)
            .spawn(keep)
            .map_err(Failure::NotStarted)?;
        outcome.recv().map_err(io::Error::other)?
    }
}

/// Fails only before there is a child.
fn keep(
    support: &Support,
    mut job: Job,
    order: &OwnedFd,
    family: &Family,
    report: &SyncSender<Result<Child, Failure>>,
) -> Result<(), Failure> {
    spawn::mask_signals(true);
    give_up_privileges()?;
    let scratch = Scratch::if_needed(&job).filter(|_| support.abi > 0);
    scratch.iter().for_each(|scratch| job.plans.iter_mut().for_each(|plan| plan.add_own_folder(scratch.path())));
    variables::adjust(&mut job, scratch.as_ref().map(Scratch::path));
    let (streams, pipes) = spawn::open_streams(&job).map_err(Failure::NotStarted)?;
    let rulesets = job.plans.iter().filter_map(|plan| rulesets::for_child(support.abi, plan, &streams).transpose());
    let rulesets = rulesets.collect::<io::Result<Vec<_>>>()?;
    let scoped = support.signal_scope.as_ref().map(|scope| scope.enter()).transpose()?;
    let (pid, listener) = spawn::start(support, &job, &rulesets, &streams)?;
    drop(streams);
    let _ = report.send(Ok(Child { pid: pid.as_raw_pid(), pipes, family: family.clone() }));
    drop(rulesets);
    serve(&mut job, pid, order, listener.as_ref(), scoped.as_ref());
    Ok(())
}

/// For the current thread, and for all that it starts. The keeper must have no right that the child lacks.
fn give_up_privileges() -> io::Result<()> {
    set_no_new_privs(true)?;
    let mut sets = capabilities(None)?;
    if !KEPT.contains(sets.permitted | sets.inheritable) {
        [&mut sets.effective, &mut sets.permitted, &mut sets.inheritable].into_iter().for_each(|set| *set &= KEPT);
        set_capabilities(None, sets)?;
    }
    Ok(())
}

/// Returns when the family has ended.
fn serve(job: &mut Job, child: Pid, order: &OwnedFd, listener: Option<&OwnedFd>, scoped: Option<&Scoped>) {
    let is_member = |pid| scoped.is_some_and(|scoped| scoped.has(pid)) && process::has_open_files(pid);
    let has_members =
        || process::parent(child.as_raw_pid()) == Some(process::own_id()) || process::all().any(is_member);
    loop {
        let mut waits: Vec<_> = [order].into_iter().chain(listener).map(|fd| PollFd::new(fd, PollFlags::IN)).collect();
        if !matches!(poll(&mut waits, listener.is_none().then_some(&LOOK_AGAIN)), Ok(_) | Err(Errno::INTR)) {
            break;
        }
        let events = |index: usize| waits.get(index).map_or(PollFlags::empty(), PollFd::revents);
        if !events(0).is_empty() {
            let _ = rustix::io::read(order, &mut [0; 8]);
            scoped.iter().for_each(|scoped| scoped.kill_all());
        }
        match listener {
            Some(listener) if events(1).contains(PollFlags::IN) => {
                Notification::receive(listener).into_iter().for_each(|call| call.answer(job, scoped));
            }
            // The filter has no user left.
            Some(_) if !events(1).is_empty() => return,
            None if !has_members() => break,
            _ => {}
        }
    }
    // Whatever has been overlooked must not be left without a keeper.
    scoped.iter().for_each(|scoped| scoped.kill_all());
}
