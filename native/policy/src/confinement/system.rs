//! The system's part: what every confined child may read and run.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Access, PathRule};
use crate::paths::covers;

/// The folders for programs and libraries, in `/`, `/usr` and `/usr/local`.
const PROGRAMS: &[&str] = &["bin", "include", "lib", "lib32", "lib64", "libexec", "sbin", "share"];

/// Not all of `/etc`, where services keep their passwords.
const SETTINGS: &[&str] = &[
    "crypto-policies",
    "fonts",
    "gai.conf",
    "gitattributes",
    "gitconfig",
    "group",
    "host.conf",
    "hosts",
    "ld.so.cache",
    "ld.so.preload",
    "locale.alias",
    "localtime",
    "magic",
    "mime.types",
    "nsswitch.conf",
    "os-release",
    "passwd",
    "perl",
    "pki/ca-trust",
    "pki/tls/certs",
    "pki/tls/openssl.cnf",
    "protocols",
    "resolv.conf",
    "services",
    "ssl/certs",
    "ssl/openssl.cnf",
    "terminfo",
    "timezone",
];

/// How the names of further folders in `/etc` start. They end in a version.
const VERSIONED_SETTINGS: &[&str] = &["java", "python"];

/// In `/proc`, the kernel itself closes the memory, descriptors and environment of all but the child's own processes.
const MACHINE: &[&str] = &[
    "/dev/random",
    "/dev/urandom",
    "/proc",
    "/sys/devices/system/cpu",
    "/sys/fs/cgroup",
    "/sys/kernel/mm/transparent_hugepage",
];

/// Devices that keep nothing of what is written to them.
const SINKS: &[&str] = &["/dev/full", "/dev/null", "/dev/zero"];

/// Writing there would reach other processes, or the kernel.
pub(super) const NEVER_WRITTEN: &[&str] = &["/proc", "/sys"];

/// What this machine has of it, by real paths.
#[derive(Debug)]
pub(crate) struct SystemPart(pub Vec<PathRule>);

impl SystemPart {
    pub fn find(java_home: &Path) -> Self {
        let etc = Path::new("/etc");
        let programs =
            ["/", "/usr", "/usr/local"].iter().flat_map(|at| PROGRAMS.iter().map(|it| Path::new(at).join(it)));
        let versioned = fs::read_dir(etc).into_iter().flatten().flatten().filter(|entry| {
            VERSIONED_SETTINGS.iter().any(|start| entry.file_name().as_encoded_bytes().starts_with(start.as_bytes()))
        });
        let mut readable: Vec<PathBuf> = programs
            .chain(SETTINGS.iter().map(|name| etc.join(name)))
            .chain(versioned.map(|entry| entry.path()))
            .chain(MACHINE.iter().chain(SINKS).map(PathBuf::from))
            .chain([java_home.to_owned()])
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        readable.sort();
        readable.dedup_by(|inner, outer| covers(outer, inner));
        let rule = |path: PathBuf, access| PathRule { is_folder: path.is_dir(), path, access };
        let sinks = SINKS.iter().map(|sink| rule(sink.into(), Access::Feed));
        Self(readable.into_iter().map(|path| rule(path, Access::Read)).chain(sinks).collect())
    }
}
