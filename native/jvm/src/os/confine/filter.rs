//! The seccomp filter, for what Landlock cannot say.
//!
//! It is put together here because it needs notifications, several error numbers and a range of calls. `seccompiler` has
//! none of those, and `libseccomp` would be a file beside the agent.

use std::io;
use std::os::fd::OwnedFd;

use ares_policy::confinement::{Plan, Sockets};
use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGT, BPF_JMP, BPF_JSET, BPF_LD, BPF_RET, BPF_W, EACCES, ENOSYS, EOPNOTSUPP,
    EPERM, SECCOMP_RET_ALLOW as ALLOW, SECCOMP_RET_USER_NOTIF as ASK, c_long, c_ulong, sock_filter,
};

use super::groups::{REGROUPING, SIGNALLING};
use super::rulesets::{SCOPES_SINCE, TRUNCATION_SINCE, UNIX_SOCKETS_SINCE};
use super::{Support, attributes, checked, new_descriptor, sockets, trace};

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: u32 = 0xc000_003e;
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: u32 = 0xc000_00b7;

/// Where `seccomp_data` has them. Of an argument, the lower half comes first.
const NUMBER_AT: u32 = 0;
const ARCHITECTURE_AT: u32 = 4;
const ARGUMENTS_AT: u32 = 16;

/// `mseal`, the last call that this file has been written for. Later ones, and all of x32, do not exist for a child.
const LAST_KNOWN: u32 = 462;
const FCHMODAT2: c_long = 452;

/// Programs do without these, or fall back on calls whose arguments a filter can see.
const ABSENT: &[c_long] =
    &[FCHMODAT2, libc::SYS_clone3, libc::SYS_io_uring_setup, libc::SYS_io_uring_enter, libc::SYS_io_uring_register];

#[rustfmt::skip]
const FORBIDDEN: &[c_long] = &[
    // What the user's other processes share, past all rules for files.
    libc::SYS_add_key, libc::SYS_keyctl, libc::SYS_request_key, libc::SYS_mq_open, libc::SYS_mq_unlink,
    libc::SYS_msgctl, libc::SYS_msgget, libc::SYS_msgrcv, libc::SYS_msgsnd,
    libc::SYS_semctl, libc::SYS_semget, libc::SYS_semop, libc::SYS_semtimedop,
    libc::SYS_shmat, libc::SYS_shmctl, libc::SYS_shmget,
    // Another view of the files, in which a path would mean something else.
    libc::SYS_unshare, libc::SYS_setns, libc::SYS_open_tree, libc::SYS_fsopen, libc::SYS_fspick,
    libc::SYS_open_by_handle_at,
    // Looking into the kernel.
    libc::SYS_bpf, libc::SYS_perf_event_open, libc::SYS_userfaultfd, libc::SYS_syslog, libc::SYS_fanotify_init,
];

/// Landlock keeps these within the family.
const TRACING: &[c_long] =
    &[libc::SYS_ptrace, libc::SYS_process_vm_readv, libc::SYS_process_vm_writev, libc::SYS_pidfd_getfd];

#[rustfmt::skip]
const EXTENDED_ATTRIBUTES: &[c_long] = &[
    libc::SYS_setxattr, libc::SYS_lsetxattr, libc::SYS_fsetxattr,
    libc::SYS_removexattr, libc::SYS_lremovexattr, libc::SYS_fremovexattr,
];

/// `TIOCSTI` and `TIOCLINUX` type into a terminal. The others change a file that is only open for reading: its flags,
/// its project, its version (twice), its verity and its encryption.
const FORBIDDEN_IOCTLS: &[u32] =
    &[0x5412, 0x541c, 0x4008_6602, 0x401c_5820, 0x4008_7602, 0x4008_6604, 0x4080_6685, 0x800c_6613];

/// `FIOSETOWN` and `SIOCSPGRP` say in memory whom a file is to signal, and so does `F_SETOWN_EX`.
const OWNING_IOCTLS: &[u32] = &[0x8901, 0x8902];
const F_SETOWN_EX: u32 = 15;

/// The calls that open a file, and where their flags are.
const OPENING: &[(c_long, usize)] = &[
    (libc::SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_open, 1),
];

/// The calls that change the limits or the scheduling of a process: where its id is and, if the call can also name a
/// group or a user, the first argument with which it does not.
pub const STEERING: &[(c_long, usize, Option<u32>)] = &[
    (libc::SYS_prlimit64, 0, None),
    (libc::SYS_sched_setaffinity, 0, None),
    (libc::SYS_sched_setattr, 0, None),
    (libc::SYS_sched_setparam, 0, None),
    (libc::SYS_sched_setscheduler, 0, None),
    (libc::SYS_setpriority, 1, Some(0)),
    (libc::SYS_ioprio_set, 1, Some(1)),
];

/// As the fourth argument of `execve`, it keeps the tracer out. The keeper cannot answer while it waits for that call.
pub const UNTRACED: u32 = 0x6172_6573;

pub const ALLOW_ALL: [sock_filter; 1] = [answer(ALLOW)];

type Code = Vec<sock_filter>;

const fn step(code: u32, k: u32, jt: usize, jf: usize) -> sock_filter {
    sock_filter { code: code as u16, jt: jt as u8, jf: jf as u8, k }
}

const fn answer(action: u32) -> sock_filter {
    step(BPF_RET, action, 0, 0)
}

const fn fail(error: i32) -> u32 {
    libc::SECCOMP_RET_ERRNO | error as u32
}

const fn load(offset: u32) -> sock_filter {
    step(BPF_LD | BPF_W | BPF_ABS, offset, 0, 0)
}

fn argument(index: usize) -> Code {
    vec![load(ARGUMENTS_AT + 8 * index as u32)]
}

fn bits_of(index: usize, mask: i32) -> Code {
    [argument(index), vec![step(BPF_ALU | BPF_AND, mask.cast_unsigned(), 0, 0)]].concat()
}

/// That of `socket` and `socketpair`, without its flags.
fn socket_type() -> Code {
    bits_of(1, 0xf)
}

/// Answers with `action` if the value is one of `values`.
fn if_among(mut value: Code, values: &[u32], action: u32) -> Code {
    value.extend(values.iter().flat_map(|it| [step(BPF_JMP | BPF_JEQ, *it, 0, 1), answer(action)]));
    value
}

/// Answers with `action` if the value is none of `values`.
fn unless_among(mut value: Code, values: &[u32], action: u32) -> Code {
    value.extend(values.iter().enumerate().map(|(at, it)| step(BPF_JMP | BPF_JEQ, *it, values.len() - at, 0)));
    [value, vec![answer(action)]].concat()
}

/// Answers with `action` if the value has any of `bits`.
fn if_any_bit(value: Code, bits: u32, action: u32) -> Code {
    [value, vec![step(BPF_JMP | BPF_JSET, bits, 0, 1), answer(action)]].concat()
}

/// The first entry for a call decides it.
struct Program(Code);

impl Program {
    fn new() -> Self {
        let architecture = unless_among(vec![load(ARCHITECTURE_AT)], &[ARCHITECTURE], libc::SECCOMP_RET_KILL_PROCESS);
        let number = vec![load(NUMBER_AT), step(BPF_JMP | BPF_JGT, LAST_KNOWN, 0, 1), answer(fail(ENOSYS))];
        Self([architecture, number].concat())
    }

    fn each(&mut self, calls: impl IntoIterator<Item = c_long>, action: u32) {
        let calls: Vec<u32> = calls.into_iter().map(|call| call as u32).collect();
        let tests = calls
            .iter()
            .enumerate()
            .map(|(at, call)| step(BPF_JMP | BPF_JEQ, *call, calls.len() - at - 1, usize::from(at + 1 == calls.len())));
        self.0.extend(tests.chain((!calls.is_empty()).then_some(answer(action))));
    }

    fn one(&mut self, call: c_long, tests: &[Code], otherwise: u32) {
        let tests = tests.concat();
        self.0.push(step(BPF_JMP | BPF_JEQ, call as u32, 0, tests.len() + 1));
        self.0.extend(tests.into_iter().chain([answer(otherwise)]));
    }
}

/// The filter for a child that is held to all of `plans`.
pub fn compile(support: &Support, plans: &[Plan], is_traced: bool) -> Code {
    let ask_or = |action| if support.has_listener() { ASK } else { action };
    let mut program = Program::new();
    program.each(ABSENT.iter().copied(), fail(ENOSYS));
    program.each(FORBIDDEN.iter().chain(TRACING.iter().filter(|_| support.abi == 0)).copied(), fail(EPERM));
    program.each(REGROUPING, ask_or(ALLOW));
    let mut ioctls = FORBIDDEN_IOCTLS.to_vec();
    if support.abi < SCOPES_SINCE {
        ioctls.extend(OWNING_IOCTLS);
        program.each([libc::SYS_pidfd_send_signal], fail(ENOSYS));
        program.each(SIGNALLING, ask_or(ALLOW));
        let by_number = if_among(argument(1), &[libc::F_SETOWN as u32], ask_or(ALLOW));
        program.one(libc::SYS_fcntl, &[by_number, if_among(argument(1), &[F_SETOWN_EX], fail(EPERM))], ALLOW);
    }
    program.one(libc::SYS_ioctl, &[if_among(argument(1), &ioctls, fail(EPERM))], ALLOW);
    program.one(libc::SYS_clone, &[if_any_bit(argument(0), libc::CLONE_NEWUSER as u32, fail(EPERM))], ALLOW);
    // Once the keeper has gone, a listener of the child's own would be asked in its place.
    let listening = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER as u32;
    program.one(libc::SYS_seccomp, &[if_any_bit(argument(1), listening, fail(EPERM))], ALLOW);
    for (call, id_at, kind) in STEERING {
        let is_one_process = kind.map(|kind| unless_among(argument(0), &[kind], fail(EPERM))).unwrap_or_default();
        program.one(*call, &[is_one_process, if_among(argument(*id_at), &[0], ALLOW)], ask_or(fail(EPERM)));
    }
    if plans.iter().any(|plan| plan.files.is_some()) {
        program.each(EXTENDED_ATTRIBUTES.iter().copied(), fail(EOPNOTSUPP));
        if support.abi >= TRUNCATION_SINCE {
            program.each([libc::SYS_truncate], ALLOW);
        } else {
            // Opening empties a file even if it is not for writing, and then an older Landlock has no say.
            let not_for_writing =
                [libc::O_TRUNC | libc::O_RDONLY, libc::O_TRUNC | libc::O_ACCMODE].map(i32::cast_unsigned);
            for (call, flags_at) in OPENING {
                let test =
                    if_among(bits_of(*flags_at, libc::O_TRUNC | libc::O_ACCMODE), &not_for_writing, fail(EACCES));
                program.one(*call, &[test], if is_traced { ask_or(ALLOW) } else { ALLOW });
            }
            program.each([libc::SYS_openat2], fail(ENOSYS));
        }
        program.each(attributes::calls(), ask_or(ALLOW));
    }
    let sockets: Vec<&Sockets> = plans.iter().filter_map(|plan| plan.sockets.as_ref()).collect();
    if !sockets.is_empty() {
        let has_unix = support.abi >= UNIX_SOCKETS_SINCE && sockets.iter().all(|it| it.has_unix());
        let refusal = if is_traced { ask_or(fail(EACCES)) } else { fail(EACCES) };
        let [unix, inet, inet6] = [libc::AF_UNIX, libc::AF_INET, libc::AF_INET6].map(i32::cast_unsigned);
        let [stream, packets] = [libc::SOCK_STREAM, libc::SOCK_SEQPACKET].map(i32::cast_unsigned);
        // Landlock does not judge MPTCP and SCTP, which are streams too.
        let tests = [
            if_among(argument(0), &[unix], if has_unix { ask_or(ALLOW) } else { fail(EACCES) }),
            unless_among(argument(0), &[inet, inet6], fail(EACCES)),
            unless_among(socket_type(), &[stream], refusal),
            unless_among(argument(2), &[0, libc::IPPROTO_TCP as u32], refusal),
        ];
        program.one(
            libc::SYS_socket,
            &tests,
            if sockets.iter().all(|it| it.has_tcp()) { ask_or(ALLOW) } else { refusal },
        );
        // One of a pair for datagrams could send to any other socket.
        let tests = [
            unless_among(argument(0), &[unix], fail(EACCES)),
            unless_among(socket_type(), &[stream, packets], fail(EACCES)),
        ];
        program.one(libc::SYS_socketpair, &tests, ALLOW);
        // These connect and take a port without anybody being asked.
        for (call, flags_at) in [(libc::SYS_sendto, 3), (libc::SYS_sendmsg, 2), (libc::SYS_sendmmsg, 3)] {
            program.one(call, &[if_any_bit(argument(flags_at), libc::MSG_FASTOPEN as u32, fail(EOPNOTSUPP))], ALLOW);
        }
        program.each(sockets::CALLS, ask_or(ALLOW));
    }
    if is_traced && support.has_listener() {
        program.one(libc::SYS_execve, &[if_among(argument(3), &[UNTRACED], ALLOW)], ASK);
        program.each(trace::calls(), ASK);
    }
    program.0.push(answer(ALLOW));
    program.0
}

/// Binds the current thread for good, and gives the listener if `listening` has the flags for one. It allocates nothing and takes no lock.
pub fn install(code: &[sock_filter], listening: Option<c_ulong>) -> io::Result<Option<OwnedFd>> {
    let flags = listening.unwrap_or(0);
    let program = libc::sock_fprog { len: code.len() as u16, filter: code.as_ptr().cast_mut() };
    // SAFETY: the kernel only reads the program, and no more of it than there is. With that flag it makes a descriptor.
    unsafe {
        let result = libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program);
        if listening.is_some() { new_descriptor(result).map(Some) } else { checked(result).map(|_| None) }
    }
}
