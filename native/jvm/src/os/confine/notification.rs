//! A system call of a confined process, which waits for the keeper's answer.
//!
//! The process can change its memory and its descriptors meanwhile. So a call whose verdict rests on those is carried out
//! here, on what was judged. A call goes on in the kernel only if registers decide it, or if Landlock will.

use std::fs::File;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::{io, mem};

use ares_policy::Request;
use libc::c_long;

use super::{Job, checked};
use crate::os::path_from_bytes;

pub struct Notification<'l> {
    listener: &'l OwnedFd,
    raw: libc::seccomp_notif,
}

pub enum Answer {
    /// The kernel carries the call out.
    GoOn,
    /// The keeper has.
    Done,
    /// The caller has its answer, or gets it from another thread.
    Given,
}

/// Tells the tracer, and gives the error of a call that the plans rule out.
pub fn refuse(job: &mut Job, request: Request) -> io::Error {
    job.tracer.iter_mut().for_each(|tracer| tracer(request.clone()));
    io::Error::from_raw_os_error(libc::EACCES)
}

/// Answers the call that has this id.
pub fn respond(listener: &OwnedFd, id: u64, answer: io::Result<Answer>) {
    let (error, flags) = match answer {
        Ok(Answer::Given) => return,
        Ok(Answer::GoOn) => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
        Ok(Answer::Done) => (0, 0),
        Err(cause) => (-cause.raw_os_error().unwrap_or(libc::EACCES), 0),
    };
    let mut response = libc::seccomp_notif_resp { id, val: 0, error, flags };
    // SAFETY: the structure is the one that the request reads.
    unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw mut response) };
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

    pub fn answer(self, answer: io::Result<Answer>) {
        respond(self.listener, self.raw.id, answer);
    }

    /// Answers with a copy of `file`, and gives the link in `/proc` to that.
    pub fn answer_with(&self, file: &OwnedFd, closes_on_exec: bool) -> io::Result<PathBuf> {
        let request = libc::seccomp_notif_addfd {
            id: self.raw.id,
            flags: libc::SECCOMP_ADDFD_FLAG_SEND as u32,
            srcfd: file.as_raw_fd().cast_unsigned(),
            newfd: 0,
            newfd_flags: if closes_on_exec { libc::O_CLOEXEC as u32 } else { 0 },
        };
        // SAFETY: the structure is the one that the request reads.
        let fd = unsafe { libc::ioctl(self.listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ADDFD, &raw const request) };
        checked(fd).map(|fd| self.own(&format!("fd/{fd}")))
    }

    /// What [`respond`] takes.
    pub fn for_later(&self) -> io::Result<(OwnedFd, u64)> {
        Ok((self.listener.try_clone()?, self.raw.id))
    }

    pub fn thread(&self) -> i32 {
        self.raw.pid.cast_signed()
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
