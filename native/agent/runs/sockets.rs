//! The sockets that supervised code has opened.

use std::collections::BTreeMap;
use std::sync::Mutex;

use ares_jvm::os::socket::{Disabled, Socket};

use super::{NO_RUN, RunId};
use crate::sandboxes::SandboxId;
use crate::sync::lock;

/// By descriptor, so the process's limit on those bounds it.
#[derive(Default)]
pub struct Sockets(Mutex<BTreeMap<i32, Opened>>);

struct Opened {
    sandbox: SandboxId,
    run: RunId,
    socket: Socket,
    /// Whether it asked for a certain port, which a later run may ask for again.
    has_fixed_port: bool,
}

impl Sockets {
    pub fn note(&self, sandbox: SandboxId, run: RunId, fd: i32) {
        lock(&self.0).extend(Socket::at(fd).map(|socket| (fd, Opened { sandbox, run, socket, has_fixed_port: false })));
    }

    pub fn note_fixed_port(&self, fd: i32) {
        lock(&self.0).entry(fd).and_modify(|opened| opened.has_fixed_port = true);
    }

    /// Comes before a descriptor is closed. It waits for a clean-up that would otherwise hit the number's next user.
    pub fn note_closing(&self, fd: i32) {
        lock(&self.0).remove(&fd);
    }

    /// Frees the ports of the run's servers. Its clients disturb nobody, and a later run may still use them.
    pub(super) fn close_listening(&self, run: RunId) {
        let holds_port = |it: &Opened| it.socket.is_listening() || (it.has_fixed_port && it.socket.is_for_datagrams());
        self.disable(|it| it.run == run && holds_port(it));
    }

    /// Wakes every thread that waits on one of the run's sockets, if the result is kept until it has woken.
    #[must_use]
    pub(super) fn close_all(&self, run: RunId) -> Vec<Disabled> {
        self.disable(|it| it.run == run)
    }

    /// As [`Self::close_all`].
    #[must_use]
    pub(super) fn close_sandbox(&self, sandbox: SandboxId) -> Vec<Disabled> {
        self.disable(|it| it.sandbox == sandbox)
    }

    /// Leaves the run's sockets to their sandbox.
    pub(super) fn forget(&self, run: RunId) {
        lock(&self.0).values_mut().filter(|opened| opened.run == run).for_each(|opened| opened.run = NO_RUN);
    }

    fn disable(&self, is_chosen: impl Fn(&Opened) -> bool) -> Vec<Disabled> {
        let mut disabled = Vec::new();
        lock(&self.0).retain(|_, opened| {
            let is_due = is_chosen(opened);
            disabled.extend(is_due.then(|| opened.socket.disable()).flatten());
            !is_due
        });
        disabled
    }
}

#[cfg(test)]
mod tests {
    use std::fs::File;
    use std::net::UdpSocket;
    use std::os::fd::AsRawFd;
    use std::thread;

    use super::*;

    #[test]
    fn a_clean_up_never_hits_the_next_user_of_a_descriptor() {
        let (sockets, path) = (Sockets::default(), std::env::current_exe().unwrap());
        let is_next_user_hit = |round: &u32| {
            let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
            sockets.note(SandboxId::DEFAULT, 1, socket.as_raw_fd());
            (0..round % 500).for_each(|_| std::hint::spin_loop());
            sockets.note_closing(socket.as_raw_fd());
            drop(socket);
            let file = File::open(&path).unwrap();
            (0..8).any(|_| !file.metadata().unwrap().is_file())
        };
        thread::scope(|scope| {
            let user = scope.spawn(|| (0..5000).filter(is_next_user_hit).count());
            while !user.is_finished() {
                drop(sockets.close_all(1));
            }
            assert_eq!(user.join().unwrap(), 0);
        });
    }
}
