//! Says a plan in Landlock's terms.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::path::Path;

use ares_policy::confinement::{Access, Plan};
use landlock::{
    ABI, Access as _, AccessFs, AccessNet, BitFlags, CompatLevel, Compatible, PathBeneath, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, RulesetError, Scope, make_bitflags,
};
use rustix::fs::{CWD, FileType, Mode, OFlags, ResolveFlags, fcntl_getfl, fstat, openat2};
use rustix::io::Errno;

use super::{Support, checked};

/// The last version whose rights this file has been written for.
pub const NEWEST: u32 = 9;
pub const TRUNCATION_SINCE: u32 = 3;
const PORTS_SINCE: u32 = 4;
pub const SCOPES_SINCE: u32 = 6;
pub const UNIX_SOCKETS_SINCE: u32 = 9;

/// No symbolic links and no devices, which supervised code cannot make either.
const WRITING: BitFlags<AccessFs> =
    make_bitflags!(AccessFs::{WriteFile | Truncate | MakeReg | MakeDir | MakeFifo | RemoveFile | RemoveDir | Refer});
const FEEDING: BitFlags<AccessFs> = make_bitflags!(AccessFs::{WriteFile | Truncate});

/// A ruleset in the making.
struct Layer {
    ruleset: RulesetCreated,
    handled: BitFlags<AccessFs>,
    abi: ABI,
}

/// A ruleset that asks for all that is used of that version.
pub fn for_trial(abi: u32) -> io::Result<OwnedFd> {
    Layer::new(abi, BitFlags::all(), BitFlags::all(), BitFlags::all()).map_err(io::Error::other)?.finish()
}

/// The ruleset for a child with these standard streams. None if the kernel has no Landlock.
pub fn for_child(support: &Support, plan: &Plan, streams: &[OwnedFd]) -> io::Result<Option<OwnedFd>> {
    if support.abi == 0 {
        return Ok(None);
    }
    let sockets = plan.sockets.as_ref();
    let only_if = |condition: bool, rights: BitFlags<AccessFs>| if condition { rights } else { BitFlags::EMPTY };
    let files = only_if(plan.files.is_some(), AccessFs::from_all(ABI::V5))
        | only_if(sockets.is_some(), AccessFs::ResolveUnix | AccessFs::MakeSock);
    // The keeper binds and connects for the child.
    let is_without_tcp = sockets.is_some_and(|it| support.has_listener() || !it.has_tcp());
    let ports = if is_without_tcp { AccessNet::BindTcp | AccessNet::ConnectTcp } else { BitFlags::EMPTY };
    let scopes = if sockets.is_some() { Scope::Signal | Scope::AbstractUnixSocket } else { Scope::Signal.into() };
    let mut layer = Layer::new(support.abi, files, ports, scopes).map_err(io::Error::other)?;
    for rule in plan.files.iter().flatten() {
        let rights = match rule.access {
            Access::List => AccessFs::ReadDir.into(),
            Access::Read => AccessFs::from_read(ABI::V1),
            Access::Feed => FEEDING | AccessFs::IoctlDev,
            Access::Write => WRITING | only_if(sockets.is_none(), AccessFs::MakeSock.into()),
        };
        layer.allow_path(&rule.path, rights, Some(rule.is_folder))?;
    }
    streams.iter().try_for_each(|stream| layer.allow_reopening(stream))?;
    if let Some(sockets) = sockets {
        sockets.unix_connect.iter().try_for_each(|it| layer.allow_path(it, AccessFs::ResolveUnix.into(), None))?;
        sockets.unix_listen.iter().try_for_each(|it| layer.allow_path(it, AccessFs::MakeSock.into(), Some(true)))?;
    }
    if plan.files.is_none() { layer.allow_moving()? } else { layer }.finish().map(Some)
}

/// Binds the current thread for good. It allocates nothing and takes no lock.
pub fn enter(ruleset: BorrowedFd<'_>) -> io::Result<()> {
    // SAFETY: it takes no pointer.
    checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0_u32) }).map(drop)
}

impl Layer {
    fn new(
        abi: u32,
        files: BitFlags<AccessFs>,
        ports: BitFlags<AccessNet>,
        scopes: BitFlags<Scope>,
    ) -> Result<Self, RulesetError> {
        let (version, abi) = (abi, ABI::from(abi as i32));
        // A ruleset must handle something, and even one that limits no file keeps the child from tracing the JVM.
        let handled = (files | AccessFs::Refer | AccessFs::MakeBlock) & AccessFs::from_all(abi);
        let mut ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement).handle_access(handled)?;
        if version >= PORTS_SINCE && !ports.is_empty() {
            ruleset = ruleset.handle_access(ports & AccessNet::from_all(abi))?;
        }
        if version >= SCOPES_SINCE {
            ruleset = ruleset.scope(scopes & Scope::from_all(abi))?;
        }
        Ok(Self { ruleset: ruleset.create()?, handled, abi })
    }

    /// Landlock forbids moving a file to another folder unless each layer allows it.
    fn allow_moving(mut self) -> io::Result<Self> {
        self.allow_path(Path::new("/"), AccessFs::Refer.into(), Some(true)).map(|()| self)
    }

    /// What has gone since the plan was made, or has become a link, is not granted.
    fn allow_path(&mut self, real: &Path, rights: BitFlags<AccessFs>, is_folder: Option<bool>) -> io::Result<()> {
        let file = match openat2(CWD, real, OFlags::PATH | OFlags::CLOEXEC, Mode::empty(), ResolveFlags::NO_SYMLINKS) {
            Err(Errno::NOENT | Errno::NOTDIR | Errno::LOOP | Errno::ACCESS | Errno::NAMETOOLONG) => return Ok(()),
            file => file?,
        };
        let is_folder_now = FileType::from_raw_mode(fstat(&file)?.st_mode).is_dir();
        if is_folder.is_some_and(|it| it != is_folder_now) {
            return Ok(());
        }
        self.allow(file.as_fd(), if is_folder_now { rights } else { rights & AccessFs::from_file(self.abi) })
    }

    /// Scripts open `/dev/stderr`, which may lead to a terminal or to a file that they have open anyway.
    fn allow_reopening(&mut self, stream: &OwnedFd) -> io::Result<()> {
        if !matches!(FileType::from_raw_mode(fstat(stream)?.st_mode), FileType::RegularFile | FileType::CharacterDevice)
        {
            return Ok(());
        }
        let is_read = fcntl_getfl(stream)? & OFlags::RWMODE == OFlags::RDONLY;
        // A file that lies on no file system cannot have a rule, and needs none.
        let _ = self.allow(stream.as_fd(), if is_read { AccessFs::ReadFile.into() } else { FEEDING });
        Ok(())
    }

    fn allow(&mut self, file: BorrowedFd<'_>, rights: BitFlags<AccessFs>) -> io::Result<()> {
        let rights = rights & self.handled;
        if !rights.is_empty() {
            (&mut self.ruleset).add_rule(PathBeneath::new(file, rights)).map_err(io::Error::other)?;
        }
        Ok(())
    }

    fn finish(self) -> io::Result<OwnedFd> {
        Option::from(self.ruleset).ok_or_else(|| io::Error::other("Landlock made no ruleset"))
    }
}
