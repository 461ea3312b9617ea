//! A system call of a confined process, which waits for the keeper's answer.
//!
//! The process can change its memory and its descriptors meanwhile. So a call whose verdict rests on those is carried out
//! here, on what was judged. A call goes on in the kernel only if registers decide it, or if Landlock will.

use std::fs::File;
use std::io;
use std::mem;
use std::net::SocketAddr;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use ares_policy::Request;
use ares_policy::rules::network::{Endpoint, NetworkAccess, Use};
use libc::c_long;
use rustix::net::{self, AddressFamily};
use rustix::process::{Pid, PidfdFlags, PidfdGetfdFlags, pidfd_getfd, pidfd_open};

use super::filter::STEERING;
use super::signals::Scoped;
use super::{Job, attributes, trace};
use crate::os::path_from_bytes;

/// `PIDFD_THREAD`, since Linux 6.9.
const OF_THREAD: PidfdFlags = PidfdFlags::from_bits_retain(libc::O_EXCL as u32);

pub struct Notification<'l> {
    listener: &'l OwnedFd,
    raw: libc::seccomp_notif,
}

enum Answer {
    GoOn,
    Done,
}

/// Tells the tracer, and gives the error of a call that the plans rule out.
pub fn refuse(job: &mut Job, request: Request) -> io::Error {
    job.tracer.iter_mut().for_each(|tracer| tracer(request.clone()));
    io::Error::from_raw_os_error(libc::EACCES)
}

pub fn on_network(wanted: Use, address: Option<SocketAddr>) -> Request {
    let endpoint = address.map_or(Endpoint::Unknown, |address| Endpoint::Inet { address, names: Vec::new() });
    Request::Network(NetworkAccess::Endpoint(wanted, endpoint))
}

impl<'l> Notification<'l> {
    /// None if the caller has been interrupted or killed.
    pub fn receive(listener: &'l OwnedFd) -> Option<Self> {
        // SAFETY: the structure holds only numbers, and is the one that the request fills in.
        unsafe {
            let mut raw = mem::zeroed::<libc::seccomp_notif>();
            let result = libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut raw);
            (result == 0).then_some(Self { listener, raw })
        }
    }

    pub fn answer(self, job: &mut Job, scoped: Option<&Scoped>) {
        let (error, flags) = match self.judge(job, scoped) {
            Ok(Answer::GoOn) => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Ok(Answer::Done) => (0, 0),
            Err(cause) => (-cause.raw_os_error().unwrap_or(libc::EACCES), 0),
        };
        let mut response = libc::seccomp_notif_resp { id: self.raw.id, val: 0, error, flags };
        // SAFETY: the structure is the one that the request reads.
        unsafe { libc::ioctl(self.listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw mut response) };
    }

    fn judge(&self, job: &mut Job, scoped: Option<&Scoped>) -> io::Result<Answer> {
        let call = self.call();
        if let Some((_, id_at, _)) = STEERING.iter().find(|(steering, ..)| *steering == call) {
            let id = self.int(*id_at);
            let is_own = id == self.raw.pid.cast_signed() || scoped.is_some_and(|scoped| scoped.has(id));
            return is_own.then_some(Answer::GoOn).ok_or(io::Error::from_raw_os_error(libc::EPERM));
        }
        match call {
            libc::SYS_listen => self.listen(job).map(|()| Answer::Done),
            libc::SYS_socket => {
                let is_stream = self.int(1) & 0xf == libc::SOCK_STREAM;
                Err(refuse(job, on_network(if is_stream { Use::Connect } else { Use::Send }, None)))
            }
            _ if trace::calls().any(|traced| traced == call) => {
                trace::foresee(self, &job.plans).into_iter().for_each(|request| drop(refuse(job, request)));
                Ok(Answer::GoOn)
            }
            _ => attributes::change(self, job).map(|()| Answer::Done),
        }
    }

    /// A socket that has no port would get one here, unseen by Landlock.
    fn listen(&self, job: &mut Job) -> io::Result<()> {
        let thread = Pid::from_raw(self.raw.pid.cast_signed()).ok_or(io::ErrorKind::NotFound)?;
        let thread = pidfd_open(thread, OF_THREAD).or_else(|_| pidfd_open(thread, PidfdFlags::empty()))?;
        let socket = pidfd_getfd(thread, self.int(0), PidfdGetfdFlags::empty())?;
        let local = net::getsockname(&socket)?;
        let mut rules = job.plans.iter().filter_map(|plan| plan.sockets.as_ref());
        if local.address_family() == AddressFamily::UNIX {
            // Landlock has judged a name in a folder. An abstract name is in none.
            let has_path = net::SocketAddrUnix::try_from(local)?.path().is_some();
            if !has_path || rules.any(|it| it.unix_listen.is_empty()) {
                return Err(refuse(job, on_network(Use::Listen, None)));
            }
        } else {
            let local = SocketAddr::try_from(local)?;
            if !rules.all(|it| it.listen.contains(local.port()) || it.listen.contains(0)) {
                return Err(refuse(job, on_network(Use::Listen, Some(local))));
            }
        }
        Ok(net::listen(&socket, self.int(1))?)
    }

    pub fn call(&self) -> c_long {
        self.raw.data.nr.into()
    }

    pub fn argument(&self, index: usize) -> u64 {
        self.raw.data.args.get(index).copied().unwrap_or(0)
    }

    pub fn int(&self, index: usize) -> i32 {
        self.argument(index) as i32
    }

    /// At most that many bytes from where an argument points. Fewer if the caller's memory ends there.
    pub fn bytes(&self, index: usize, most: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; most];
        let read = File::open(self.own("mem"))?.read_at(&mut bytes, self.argument(index));
        bytes.truncate(read.map_err(|_| io::Error::from_raw_os_error(libc::EFAULT))?);
        Ok(bytes)
    }

    /// The path that an argument points to.
    pub fn path(&self, index: usize) -> io::Result<PathBuf> {
        let bytes = self.bytes(index, libc::PATH_MAX as usize)?;
        let text = bytes.split_inclusive(|byte| *byte == 0).next().and_then(|text| text.strip_suffix(b"\0"));
        let path = path_from_bytes(text.ok_or(io::Error::from_raw_os_error(libc::ENAMETOOLONG))?);
        Ok(path.strip_prefix("/proc/self").map(|rest| self.own("").join(rest)).unwrap_or(path))
    }

    /// The link in `/proc` to the caller's descriptor in that argument, or to its working directory.
    pub fn descriptor(&self, index: Option<usize>) -> PathBuf {
        match index.map(|index| self.int(index)) {
            None | Some(libc::AT_FDCWD) => self.own("cwd"),
            Some(fd) => self.own(&format!("fd/{fd}")),
        }
    }

    fn own(&self, entry: &str) -> PathBuf {
        format!("/proc/{}/{entry}", self.raw.pid).into()
    }
}
