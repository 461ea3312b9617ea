//! Reading and changing files.

pub mod archives;
pub mod moving_folders;
mod permissions;
mod reading;
mod temporary;

use std::path::{Path, PathBuf};

use ares_jvm::os::file::{self as system, Opening};
use ares_jvm::{Error, Field, Result, os};
use ares_policy::Request;
use ares_policy::rules::files::FileAccess;
use ares_policy::rules::files::Operation::{self, *};

use self::moving_folders::climbs;
use super::{Call, Hook, gate, patch};
use crate::guards::logging;
use crate::hooks::Outcome;
use crate::watch::Topic::{Always, Files};

const IO: &str = "java/io/UnixFileSystem";
const NIO: &str = "sun/nio/fs/UnixNativeDispatcher";

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    gate(Files, "java/io/FileInputStream", "open0(Ljava/lang/String;)", |call| reading::into_field(call, &STREAM_FD)),
    gate(Files, "java/io/FileOutputStream", "open0(Ljava/lang/String;Z)", |call| check(call, Write, named(call, 0)?)),
    gate(Files, IO, "checkAccess|checkAccess0(Ljava/io/File;I)", permissions::of_file),
    gate(Files, NIO, "access0(JI)", permissions::of_path),
    gate(Files, "java/io/RandomAccessFile", "open0(Ljava/lang/String;I)", open_random_access),
    gate(Files, IO, "list|list0(Ljava/io/File;)", |call| check(call, Read, file(call, 0)?)),
    gate(Files, IO, "createDirectory|createDirectory0(Ljava/io/File;)", |call| check(call, Create, file(call, 0)?)),
    gate(Files, IO, "createFileExclusively|createFileExclusively0(Ljava/lang/String;)", |call| temporary::create(call, named(call, 0)?)),
    gate(Files, IO, "delete0(Ljava/io/File;)", |call| check(call, Delete, file(call, 0)?)),
    gate(Files, IO, "rename0(Ljava/io/File;Ljava/io/File;)", |call| rename(call, file(call, 0)?, file(call, 1)?)),
    gate(Files, IO, "setLastModifiedTime|setLastModifiedTime0(Ljava/io/File;J)", |call| check(call, SetAttributes, file(call, 0)?)),
    gate(Files, IO, "setPermission|setPermission0(Ljava/io/File;IZZ)", |call| check(call, SetAttributes, file(call, 0)?)),
    gate(Files, IO, "setReadOnly|setReadOnly0(Ljava/io/File;)", |call| check(call, SetAttributes, file(call, 0)?)),
    patch(Files, "java/io/DeleteOnExitHook", "add(", delete_on_exit),

    gate(Files, NIO, "open0(JII)", open_by_address),
    gate(Files, NIO, "openat0(IJII)", |call| open(call, in_folder(call, 0)?, Opening::of(call.int(2)?))),
    gate(Files, NIO, "opendir0(J)", |call| check(call, Read, at(call, 0)?)),
    gate(Always, NIO, "mkdir0(JI)", temporary::create_folder),
    gate(Files, NIO, "mknod0(JIJ)", |call| check(call, CreateSpecial, at(call, 0)?)),
    gate(Files, NIO, "symlink0(JJ)", |call| check(call, CreateSpecial, at(call, 1)?)),
    gate(Files, NIO, "link0(JJ)", link),
    gate(Files, NIO, "unlink0(J)", |call| check(call, Delete, at(call, 0)?)),
    gate(Files, NIO, "rmdir0(J)", |call| check(call, Delete, at(call, 0)?)),
    gate(Files, NIO, "unlinkat0(IJI)", |call| check(call, Delete, in_folder(call, 0)?)),
    gate(Files, NIO, "rename0(JJ)", |call| rename(call, at(call, 0)?, at(call, 1)?)),
    gate(Files, NIO, "renameat0(IJIJ)", |call| rename(call, in_folder(call, 0)?, in_folder(call, 2)?)),
    gate(Files, NIO, "chmod0(JI)", |call| check(call, SetAttributes, at(call, 0)?)),
    gate(Files, NIO, "chown0(JII)", |call| check(call, SetAttributes, at(call, 0)?)),
    gate(Files, NIO, "utimes0(JJJ)", |call| check(call, SetAttributes, at(call, 0)?)).until(21),
    gate(Files, NIO, "lchown0(JII)", |call| check(call, SetLinkAttributes, at(call, 0)?)),
    gate(Files, NIO, "lutimes0(JJJ)", |call| check(call, SetLinkAttributes, at(call, 0)?)).until(21),
    gate(Files, NIO, "fchmodat0(IJII)", |call| set_attributes_in_folder(call, call.int(3)?)).since(25),
    gate(Files, NIO, "utimensat0(IJJJI)", |call| set_attributes_in_folder(call, call.int(4)?)).since(25),
    // These need no more than a descriptor that was opened for reading.
    gate(Files, NIO, "fchmod|fchmod0(II)", |call| check(call, SetAttributes, opened(call, 0)?)),
    gate(Files, NIO, "fchown|fchown0(III)", |call| check(call, SetAttributes, opened(call, 0)?)),
    gate(Files, NIO, "futimens|futimens0|futimes|futimes0(IJJ)", |call| check(call, SetAttributes, opened(call, 0)?)),
    gate(Files, NIO, "fsetxattr0(IJJI)", |call| check(call, SetAttributes, opened(call, 0)?)),
    gate(Files, NIO, "fremovexattr0(IJ)", |call| check(call, SetAttributes, opened(call, 0)?)),
    gate(Files, NIO, "fgetxattr0(IJJI)", |call| check(call, Read, opened(call, 0)?)),
    gate(Files, NIO, "flistxattr(IJI)", |call| check(call, Read, opened(call, 0)?)),
    gate(Files, "sun/nio/fs/LinuxWatchService", "inotifyAddWatch(IJI)", |call| check(call, Read, at(call, 1)?)),
    // A watcher adds its watches on a thread of its own.
    patch(Files, "sun/nio/fs/AbstractPoller", "register(", watch),

    gate(Files, "java/util/prefs/FileSystemPreferences", "chmod(Ljava/lang/String;I)", |call| check(call, SetAttributes, named(call, 0)?)),
    gate(Files, "java/util/prefs/FileSystemPreferences", "lockFile0(Ljava/lang/String;IZ)", |call| check(call, Write, named(call, 0)?)),
];

static STREAM_FD: Field = Field::new("java/io/FileInputStream", "fd");
static RANDOM_ACCESS_FD: Field = Field::new("java/io/RandomAccessFile", "fd");
static PATH_BYTES: Field = Field::new("sun/nio/fs/UnixPath", "path");

fn check(call: &Call<'_>, operation: Operation, path: PathBuf) -> Outcome {
    check_all(call, [(operation, path)])
}

/// Judges all that one call does.
fn check_all<const N: usize>(call: &Call<'_>, steps: [(Operation, PathBuf); N]) -> Outcome {
    let accesses = steps.map(|(operation, path)| FileAccess::new(operation, absolute(call, &path)));
    let names = moving_folders::Names::of(call, &accesses);
    for access in accesses {
        logging::before_reading(call, &access)?;
        call.check(&Request::File(access))?;
    }
    names.proceed(call)
}

/// The JVM cannot change its working directory.
fn absolute(call: &Call<'_>, path: &Path) -> PathBuf {
    let root = &call.agent.site.project_root;
    // `join` would allocate twice.
    let mut absolute = PathBuf::with_capacity(root.as_os_str().len() + 1 + path.as_os_str().len());
    absolute.extend([root, path]);
    absolute
}

/// A `File` that is being deserialised can change its path, so the JDK's native code gets a copy.
fn file(call: &Call<'_>, index: usize) -> Result<PathBuf> {
    call.native()?.pin_file(index)
}

fn named(call: &Call<'_>, index: usize) -> Result<PathBuf> {
    Ok(call.object(index)?.os_string()?.into())
}

fn at(call: &Call<'_>, index: usize) -> Result<PathBuf> {
    call.native()?.path_at(index)
}

/// The file that a descriptor has open.
fn opened(call: &Call<'_>, index: usize) -> Result<PathBuf> {
    system::path_of(call.int(index)?).ok_or(Error::Unexpected)
}

/// The path that a folder's descriptor and the name in the next argument make.
fn in_folder(call: &Call<'_>, index: usize) -> Result<PathBuf> {
    let name = at(call, index + 1)?;
    if name.is_absolute() || system::is_working_directory(call.int(index)?) {
        return Ok(name);
    }
    // Another thread could move the folder, and `..` would lead somewhere else.
    if climbs(&name) { Err(Error::Unexpected) } else { Ok(opened(call, index)?.join(name)) }
}

fn open(call: &Call<'_>, path: PathBuf, opening: Opening) -> Outcome {
    match opening {
        Opening::PlainRead | Opening::Read => check(call, Read, path),
        Opening::Write => check(call, Write, path),
        Opening::ReadAndWrite => check_all(call, [(Write, path.clone()), (Read, path)]),
        Opening::CreateNew => temporary::create(call, path),
    }
}

fn open_by_address(call: &Call<'_>) -> Outcome {
    match (at(call, 0)?, Opening::of(call.int(1)?)) {
        (path, Opening::PlainRead) => reading::as_result(call, path),
        (path, opening) => open(call, path, opening),
    }
}

fn open_random_access(call: &Call<'_>) -> Outcome {
    /// `RandomAccessFile.O_RDONLY`.
    const READ_ONLY: i32 = 1;
    match call.int(1)? {
        READ_ONLY => reading::into_field(call, &RANDOM_ACCESS_FD),
        mode if mode & READ_ONLY != 0 => check(call, Read, named(call, 0)?),
        _ => open(call, named(call, 0)?, Opening::ReadAndWrite),
    }
}

fn rename(call: &Call<'_>, old: PathBuf, new: PathBuf) -> Outcome {
    check_all(call, [(MoveTo(absolute(call, &new)), old), (Replace, new)])
}

fn link(call: &Call<'_>) -> Outcome {
    let new = at(call, 1)?;
    check_all(call, [(LinkAs(absolute(call, &new)), at(call, 0)?), (Create, new)])
}

fn set_attributes_in_folder(call: &Call<'_>, flags: i32) -> Outcome {
    check(call, if system::follows_last_link(flags) { SetAttributes } else { SetLinkAttributes }, in_folder(call, 0)?)
}

fn delete_on_exit(call: &Call<'_>) -> Outcome {
    if call.may_be_supervised()? { check(call, Delete, named(call, 0)?) } else { Ok(()) }
}

fn watch(call: &Call<'_>) -> Outcome {
    if !call.may_be_supervised()? {
        return Ok(());
    }
    check(call, Read, os::path_from_bytes(&PATH_BYTES.require(&call.object(0)?)?.bytes()?))
}
