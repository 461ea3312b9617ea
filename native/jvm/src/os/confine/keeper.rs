//! The thread that starts a confined child, and stays until the last of its family has ended.

use std::os::fd::OwnedFd;
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, Condvar, Mutex, PoisonError, Weak};
use std::time::Duration;
use std::{io, thread};

use rustix::event::{EventfdFlags, PollFd, PollFlags, Timespec, eventfd, poll};
use rustix::io::Errno;
use rustix::thread::{CapabilitySet, capabilities, set_capabilities, set_no_new_privs};

use super::filter::{self, STEERING};
use super::groups::{Groups, REGROUPING, SIGNALLING};
use super::notification::{Answer, Notification, refuse};
use super::scratch::Scratch;
use super::sockets::{self, Held};
use super::{Child, Failure, Job, Support, attributes, rulesets, spawn, trace, variables};

const STACK_SIZE: usize = 512 << 10;
/// A killed process takes a moment to let go of its ports and files.
const PATIENCE: Duration = Duration::from_secs(1);
/// Nothing says when a group has ended, or a socket has been closed.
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
}

impl Family {
    /// Kills those that are left. Without a listener, the caller has to find those in other groups.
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
        drop(change.wait_timeout_while(has_ended, PATIENCE, |has_ended| !*has_ended));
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
        let family = Family { order: Arc::downgrade(&order), has_ended: Arc::default() };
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
    let rulesets = job.plans.iter().filter_map(|plan| rulesets::for_child(support, plan, &streams).transpose());
    let rulesets = rulesets.collect::<io::Result<Vec<_>>>()?;
    let bonds = spawn::Bonds {
        support,
        rulesets: &rulesets,
        filter: filter::compile(support, &job.plans, job.tracer.is_some()),
    };
    let (pid, listener) = spawn::start(&job, Some(bonds), &streams)?;
    let groups = Groups::of(pid, &support.watchdog);
    drop(streams);
    let _ = report.send(Ok(Child { pid: pid.as_raw_pid(), pipes, family: family.clone() }));
    drop(rulesets);
    Keeper { abi: support.abi, job, groups, sockets: Held::default() }.serve(order, listener.as_ref());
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

/// What the keeper knows of a family that runs.
struct Keeper<'s> {
    abi: u32,
    job: Job,
    groups: Groups<'s>,
    sockets: Held,
}

impl Keeper<'_> {
    /// Returns when the family has ended.
    fn serve(mut self, order: &OwnedFd, listener: Option<&OwnedFd>) {
        let mut is_ending = false;
        while self.groups.count() > 0 {
            let mut waits: Vec<_> =
                [order].into_iter().chain(listener).map(|fd| PollFd::new(fd, PollFlags::IN)).collect();
            let has_chores = listener.is_none() || is_ending || self.groups.count() > 1 || !self.sockets.is_empty();
            if !matches!(poll(&mut waits, has_chores.then_some(&LOOK_AGAIN)), Ok(_) | Err(Errno::INTR)) {
                return;
            }
            let events = |index: usize| waits.get(index).map_or(PollFlags::empty(), PollFd::revents);
            // Until it is received, a signal can interrupt the call.
            let call = listener.filter(|_| events(1).contains(PollFlags::IN)).and_then(Notification::receive);
            is_ending |= !events(0).is_empty() && rustix::io::read(order, &mut [0; 8]).is_ok();
            if is_ending {
                // Again and again, since one may have been on its way from group to group.
                self.groups.kill();
            }
            self.groups.forget_ended();
            self.sockets.release_closed(&self.groups);
            if let Some(call) = call {
                let answer = if is_ending { Err(Errno::PERM.into()) } else { self.judge(&call) };
                call.answer(answer);
            } else if !(events(1) - PollFlags::IN).is_empty() {
                // The filter has no user left.
                return;
            }
        }
    }

    fn judge(&mut self, call: &Notification<'_>) -> io::Result<Answer> {
        let (job, groups, number) = (&mut self.job, &mut self.groups, call.call());
        if let Some((_, id_at, _)) = STEERING.iter().find(|(steering, ..)| *steering == number) {
            return if groups.has(call.int(*id_at)) { Ok(Answer::GoOn) } else { Err(Errno::PERM.into()) };
        }
        match number {
            _ if REGROUPING.contains(&number) => groups.expect(call).map(|()| Answer::GoOn),
            _ if SIGNALLING.contains(&number) => groups.admit_signal(call.int(0)).map(|()| Answer::GoOn),
            libc::SYS_fcntl => groups.admit_signal(call.int(2)).map(|()| Answer::GoOn),
            _ if sockets::CALLS.contains(&number) => self.sockets.answer(call, job, self.abi),
            _ if trace::calls().any(|traced| traced == number) => {
                trace::foresee(call, &job.plans).into_iter().for_each(|request| drop(refuse(job, request)));
                Ok(Answer::GoOn)
            }
            _ => attributes::change(call, job).map(|()| Answer::Done),
        }
    }
}
