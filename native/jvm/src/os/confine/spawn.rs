//! Starts a program as the JDK does, and binds it just before it runs.
//!
//! The JDK's own ways offer no such moment. This one is like `posix_spawn`: until `execve`, the child runs in the JVM's
//! memory while the thread that started it waits. So all that it needs is made beforehand, and it only makes system calls.

use std::ffi::{CString, c_char, c_int, c_void};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, IntoRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{env, io, iter, ptr};

use libc::sock_filter;
use rustix::fs::{self, Mode, OFlags, RawDir};
use rustix::pipe::{PipeFlags, pipe_with};
use rustix::process::{self, Pid, Signal, WaitOptions};

use super::{Failure, Job, Stream, Support, checked, filter, new_descriptor, rulesets};
use crate::os::path_from_bytes;

const STACK_SIZE: usize = 64 << 10;
const FIRST_AFTER_STREAMS: i32 = 3;

/// The child's ends of its standard streams, and the JVM's. No number among them is that of a standard stream.
pub fn open_streams(job: &Job) -> io::Result<(Vec<OwnedFd>, [Option<OwnedFd>; 3])> {
    // SAFETY: the call only makes a descriptor, whatever the number is.
    let copy = |fd: i32| unsafe { new_descriptor(libc::fcntl(fd, libc::F_DUPFD_CLOEXEC, FIRST_AFTER_STREAMS).into()) };
    let lift = |fd: OwnedFd| if fd.as_raw_fd() < FIRST_AFTER_STREAMS { copy(fd.as_raw_fd()) } else { Ok(fd) };
    let (mut childs, mut ours) = (Vec::new(), [None, None, None]);
    for (number, (stream, ours)) in job.streams.iter().zip(&mut ours).enumerate() {
        childs.push(match stream {
            Stream::Open(fd) => copy(*fd)?,
            Stream::Nothing => lift(fs::open("/dev/null", OFlags::RDWR | OFlags::CLOEXEC, Mode::empty())?)?,
            Stream::Pipe => {
                let (read, write) = pipe_with(PipeFlags::CLOEXEC)?;
                let (own, childs) = if number == 0 { (write, read) } else { (read, write) };
                *ours = Some(lift(own)?);
                lift(childs)?
            }
        });
    }
    if let ([_, output, errors], true) = (&mut childs[..], job.merges_errors) {
        *errors = copy(output.as_raw_fd())?;
    }
    Ok((childs, ours))
}

/// The file to run, as the child will spell it. Like the JDK, it searches the JVM's own `PATH`.
fn find_program(job: &Job) -> Option<PathBuf> {
    let name = job.words.first().filter(|name| !name.is_empty())?;
    if name.contains(&b'/') {
        return Some(path_from_bytes(name));
    }
    let search_path = env::var_os("PATH").unwrap_or_else(|| ":/bin:/usr/bin".into());
    let folders = env::split_paths(&search_path).map(|it| if it.as_os_str().is_empty() { ".".into() } else { it });
    let mut found = folders.map(|folder| folder.join(path_from_bytes(name))).filter(|file| seen_by(job, file).exists());
    let first = found.next()?;
    Some(iter::once(first.clone()).chain(found).find(|file| is_executable(job, file)).unwrap_or(first))
}

fn seen_by(job: &Job, path: &Path) -> PathBuf {
    job.directory.as_ref().map_or_else(|| path.to_owned(), |directory| directory.join(path))
}

fn is_executable(job: &Job, file: &Path) -> bool {
    let file = seen_by(job, file);
    file.is_file() && fs::access(&file, fs::Access::EXEC_OK).is_ok()
}

/// C strings, and the list of their addresses that ends in null.
struct Strings {
    _texts: Vec<CString>,
    addresses: Vec<*const c_char>,
}

impl Strings {
    fn of<'a>(texts: impl Iterator<Item = &'a [u8]>) -> io::Result<Self> {
        let texts = texts.map(CString::new).collect::<Result<Vec<_>, _>>()?;
        Ok(Self { addresses: texts.iter().map(|text| text.as_ptr()).chain([ptr::null()]).collect(), _texts: texts })
    }
}

/// What holds a child.
pub struct Bonds<'a> {
    pub support: &'a Support,
    pub rulesets: &'a [OwnedFd],
    pub filter: Vec<sock_filter>,
}

/// What the child works from, and what it reports.
struct Launch<'a> {
    bonds: Option<Bonds<'a>>,
    streams: &'a [OwnedFd],
    directory: Option<CString>,
    program: CString,
    words: Strings,
    /// For a file that is no program and has no `#!`.
    words_for_shell: Strings,
    variables: Strings,
    listener: Option<i32>,
    failure: Option<Failure>,
}

/// Starts the child, and gives its id and its filter's listener.
///
/// The current thread must have blocked all signals. When it ends, a child with bonds is killed.
pub fn start(job: &Job, bonds: Option<Bonds<'_>>, streams: &[OwnedFd]) -> Result<(Pid, Option<OwnedFd>), Failure> {
    let path = find_program(job).ok_or(Failure::Missing)?;
    let text = |path: &Path| CString::new(path.as_os_str().as_bytes()).map_err(io::Error::from);
    let (words, program) = (job.words.iter().map(Vec::as_slice), text(&path)?);
    let mut launch = Launch {
        bonds,
        streams,
        directory: job.directory.as_deref().map(text).transpose()?,
        words: Strings::of(words.clone())?,
        words_for_shell: Strings::of([b"/bin/sh", program.as_bytes()].into_iter().chain(words.skip(1)))?,
        program,
        variables: Strings::of(job.variables.iter().map(Vec::as_slice))?,
        listener: None,
        failure: None,
    };
    extern "C" fn run(launch: *mut c_void) -> c_int {
        // SAFETY: it is the `Launch` below, whose thread waits.
        let launch = unsafe { &mut *launch.cast::<Launch<'_>>() };
        launch.failure = Some(launch.confine().map_or_else(Failure::NotConfined, |()| launch.run()));
        127
    }
    // While it shares our descriptors, the listener that it makes is ours too.
    let sharing = if launch.bonds.as_ref().is_some_and(|it| it.support.has_listener()) { libc::CLONE_FILES } else { 0 };
    // SAFETY: `run` takes a `Launch`, and only makes system calls.
    let pid = unsafe { clone_and_wait(run, (&raw mut launch).cast(), sharing) }.map_err(Failure::NotStarted)?;
    // SAFETY: the child made it among our descriptors, and has closed only its own copy.
    let listener = launch.listener.map(|fd| unsafe { new_descriptor(fd.into()) }).transpose()?;
    let Some(failure) = launch.failure else { return Ok((pid, listener)) };
    let _ = process::waitpid(Some(pid), WaitOptions::empty());
    let may_enter = || job.directory.as_ref().is_none_or(|it| fs::access(it, fs::Access::EXEC_OK).is_ok());
    Err(match failure {
        Failure::NotStarted(cause) => match cause.raw_os_error() {
            Some(libc::ENOENT) => Failure::Missing,
            Some(libc::EACCES) if may_enter() && is_executable(job, &path) => Failure::KeptOut(cause),
            _ => Failure::NotStarted(cause),
        },
        failure => failure,
    })
}

impl Launch<'_> {
    fn confine(&mut self) -> io::Result<()> {
        process::setsid()?;
        if let Some(Bonds { support, rulesets, filter }) = &self.bonds {
            process::set_parent_process_death_signal(Some(Signal::KILL))?;
            rulesets.iter().try_for_each(|ruleset| rulesets::enter(ruleset.as_fd()))?;
            if support.has_filter() {
                self.listener = filter::install(filter, support.listening)?.map(IntoRawFd::into_raw_fd);
            }
            if support.has_listener() {
                close_from(i32::MAX, libc::CLOSE_RANGE_UNSHARE)?;
            }
        }
        for (number, stream) in (0..).zip(self.streams) {
            // SAFETY: the descriptors are the child's own by now, and nothing in it uses those that are replaced.
            checked(unsafe { libc::dup2(stream.as_raw_fd(), number) })?;
        }
        close_from(FIRST_AFTER_STREAMS, libc::CLOSE_RANGE_CLOEXEC).or_else(|_| close_listed())?;
        reset_signals();
        Ok(())
    }

    /// Returns only if the program does not run.
    fn run(&self) -> Failure {
        let execute = |program: *const c_char, words: &Strings| {
            let (words, variables) = (words.addresses.as_ptr(), self.variables.addresses.as_ptr());
            // SAFETY: it is a C string, and two lists of them that end in null.
            unsafe { libc::syscall(libc::SYS_execve, program, words, variables, filter::UNTRACED) };
            io::Error::last_os_error()
        };
        if let Some(Err(cause)) = self.directory.as_deref().map(process::chdir) {
            return Failure::NotStarted(cause.into());
        }
        let cause = execute(self.program.as_ptr(), &self.words);
        let is_script = cause.raw_os_error() == Some(libc::ENOEXEC);
        Failure::NotStarted(if is_script { execute(c"/bin/sh".as_ptr(), &self.words_for_shell) } else { cause })
    }
}

/// Whether the kernel has the call with which a child leaves our descriptors.
pub fn try_closing() -> io::Result<()> {
    close_from(i32::MAX, 0)
}

/// Only for a number that no descriptor has, or with the flag that puts closing off until `execve`.
fn close_from(first: i32, flags: u32) -> io::Result<()> {
    // SAFETY: it takes no pointer, and closes nothing that is in use.
    checked(unsafe { libc::syscall(libc::SYS_close_range, first, u32::MAX, flags) }).map(drop)
}

/// Has `execve` close all but the standard streams, before Linux 5.11.
fn close_listed() -> io::Result<()> {
    let folder = fs::open(c"/proc/self/fd", OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())?;
    let mut buffer = [MaybeUninit::uninit(); 2048];
    let mut entries = RawDir::new(folder, &mut buffer);
    while let Some(entry) = entries.next() {
        let number = entry?.file_name().to_str().ok().and_then(|name| name.parse::<i32>().ok());
        if let Some(fd) = number.filter(|fd| *fd >= FIRST_AFTER_STREAMS) {
            // SAFETY: it takes no pointer, and closes nothing yet.
            checked(unsafe { libc::fcntl(fd, libc::F_SETFD, libc::FD_CLOEXEC) })?;
        }
    }
    Ok(())
}

/// Blocks or unblocks all signals for the current thread.
pub fn mask_signals(are_blocked: bool) {
    let mut set = MaybeUninit::uninit();
    // SAFETY: the set is ours, and is filled in before it is read.
    unsafe {
        libc::sigfillset(set.as_mut_ptr());
        libc::pthread_sigmask(
            if are_blocked { libc::SIG_BLOCK } else { libc::SIG_UNBLOCK },
            set.as_ptr(),
            ptr::null_mut(),
        );
    }
}

/// None of the JVM's handlers may run in the child. What the JVM ignores stays ignored, as with the JDK.
fn reset_signals() {
    for signal in 1..=libc::SIGRTMAX() {
        // The kernel's `sigaction`, whose first word is the handler. `libjsig` would take the library's function.
        let (mut old, default) = ([0_usize; 4], [libc::SIG_DFL, 0, 0, 0]);
        // SAFETY: both arrays are as large as that structure, and the handlers are the child's own.
        unsafe {
            libc::syscall(libc::SYS_rt_sigaction, signal, ptr::null::<u8>(), old.as_mut_ptr(), 8_usize);
            if old[0] > libc::SIG_IGN {
                libc::syscall(libc::SYS_rt_sigaction, signal, default.as_ptr(), ptr::null_mut::<u8>(), 8_usize);
            }
        }
    }
    mask_signals(false);
}

/// Runs `run` in a new process, and returns when that has ended or runs another program.
///
/// # Safety
/// `run` takes `argument`. It must not allocate, lock or unwind, and must need no more than a few pages of stack.
unsafe fn clone_and_wait(
    run: extern "C" fn(*mut c_void) -> c_int,
    argument: *mut c_void,
    flags: c_int,
) -> io::Result<Pid> {
    let mut stack = Box::<[u128]>::new_uninit_slice(STACK_SIZE / size_of::<u128>());
    let flags = flags | libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: the caller's promise. The stack is aligned, and this thread waits for as long as the child uses it.
    let pid = checked(unsafe { libc::clone(run, stack.as_mut_ptr_range().end.cast(), flags, argument) })?;
    Pid::from_raw(pid as i32).ok_or_else(|| io::ErrorKind::Other.into())
}
