//! The JDK's native methods that take an address in a `long`. No other number is ever read as one.

/// What lies at an address.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Pointee {
    /// A C string.
    Path,
    /// A buffer that is large enough for a socket address of either family.
    SocketAddress,
    /// As many bytes as the next parameter says.
    Bytes,
}

use Pointee::*;

const FILES: &str = "sun/nio/fs/UnixNativeDispatcher";

/// A class of the boot loader, what the addresses lead to, the parameter's index, and the methods with their parameters.
#[rustfmt::skip]
const ADDRESSES: &[(&str, Pointee, usize, &str)] = &[
    (FILES, Path, 0, "access0(JI) open0(JII) opendir0(J) mkdir0(JI) mknod0(JIJ) link0(JJ) unlink0(J) rmdir0(J) rename0(JJ) chmod0(JI) chown0(JII) lchown0(JII) utimes0(JJJ) lutimes0(JJJ)"),
    (FILES, Path, 1, "openat0(IJII) symlink0(JJ) link0(JJ) unlinkat0(IJI) rename0(JJ) renameat0(IJIJ) fchmodat0(IJII) utimensat0(IJJJI)"),
    (FILES, Path, 3, "renameat0(IJIJ)"),
    ("sun/nio/fs/LinuxWatchService", Path, 1, "inotifyAddWatch(IJI)"),
    ("sun/nio/ch/DatagramChannelImpl", SocketAddress, 3, "send0(Ljava/io/FileDescriptor;JIJI) receive0(Ljava/io/FileDescriptor;JIJZ)"),
    ("sun/nio/ch/FileDispatcherImpl", Bytes, 1, "read0(Ljava/io/FileDescriptor;JI) write0(Ljava/io/FileDescriptor;JI)"),
    ("sun/nio/ch/UnixFileDispatcherImpl", Bytes, 1, "read0(Ljava/io/FileDescriptor;JI) write0(Ljava/io/FileDescriptor;JI)"),
];

/// The parameters of a method of the boot loader that hold addresses.
pub(super) fn of(class: &str, name: &str, descriptor: &str) -> Vec<(usize, Pointee)> {
    let is_it = |method: &str| method.strip_prefix(name).is_some_and(|parameters| descriptor.starts_with(parameters));
    let rows = ADDRESSES.iter().filter(|(listed, .., methods)| *listed == class && methods.split(' ').any(is_it));
    rows.map(|(_, pointee, index, _)| (*index, *pointee)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_listed_parameter_of_a_listed_method_is_an_address() {
        assert_eq!(of(FILES, "renameat0", "(IJIJ)V"), [(1, Path), (3, Path)]);
        assert_eq!(of(FILES, "utimes0", "(JJJ)V"), [(0, Path)]);
        assert_eq!(of(FILES, "utimes0", "(JJJI)V"), []);
        assert_eq!(of(FILES, "open", "(JII)I"), []);
        assert_eq!(of("java/lang/ProcessHandleImpl", "unlink0", "(J)V"), []);
    }
}
