//! A file that lies in memory, where nobody can change it and nothing is left to clean up.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::IntoRawFd;

use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};

/// The path under which this process finds these bytes for as long as it runs.
pub fn create(name: &str, bytes: &[u8]) -> io::Result<String> {
    let mut file = File::from(memfd_create(name, MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?);
    file.write_all(bytes)?;
    fcntl_add_seals(&file, SealFlags::WRITE | SealFlags::SHRINK | SealFlags::GROW | SealFlags::SEAL)?;
    Ok(format!("/proc/self/fd/{}", file.into_raw_fd()))
}
