//! Says a plan in Landlock's terms.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::path::Path;

use ares_policy::confinement::{Access, Plan, Ports, Sockets};
use landlock::{
    ABI, Access as _, AccessFs, AccessNet, BitFlags, CompatLevel, Compatible, NetPort, PathBeneath, Ruleset,
    RulesetAttr, RulesetCreated, RulesetCreatedAttr, RulesetError, Scope, make_bitflags,
};
use rustix::fs::{CWD, FileType, Mode, OFlags, ResolveFlags, fcntl_getfl, fstat, openat2};
use rustix::io::Errno;

use super::checked;

/// The last version whose rights this file has been written for.
const NEWEST: u32 = 9;
const PORTS_SINCE: u32 = 4;
const SCOPES_SINCE: u32 = 6;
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

/// The ruleset that limits signals alone. None if the kernel has no such thing.
pub fn for_signals(abi: u32) -> io::Result<Option<OwnedFd>> {
    if abi < SCOPES_SINCE {
        return Ok(None);
    }
    let layer = Layer::new(abi, BitFlags::EMPTY, BitFlags::EMPTY, Scope::Signal.into()).map_err(io::Error::other)?;
    layer.allow_moving()?.finish().map(Some)
}

/// The ruleset for a child with these standard streams. None if the kernel can hold it to nothing of the plan.
pub fn for_child(abi: u32, plan: &Plan, streams: &[OwnedFd]) -> io::Result<Option<OwnedFd>> {
    let sockets = plan.sockets.as_ref();
    let only_if = |condition: bool, rights: BitFlags<AccessFs>| if condition { rights } else { BitFlags::EMPTY };
    let files = only_if(plan.files.is_some(), AccessFs::from_all(ABI::V5))
        | only_if(sockets.is_some(), AccessFs::ResolveUnix | AccessFs::MakeSock);
    let ports = sockets.filter(|_| abi >= PORTS_SINCE).map(limited_ports).unwrap_or_default();
    let mut scopes = BitFlags::EMPTY;
    if abi >= SCOPES_SINCE {
        scopes |= if sockets.is_some() { Scope::Signal | Scope::AbstractUnixSocket } else { Scope::Signal.into() };
    }
    if abi == 0 || (abi == 1 && files.is_empty()) {
        return Ok(None);
    }
    let handled_ports = ports.iter().map(|(right, _)| *right).collect();
    let mut layer = Layer::new(abi, files, handled_ports, scopes).map_err(io::Error::other)?;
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
        for (right, ports) in ports {
            let as_client = (right == AccessNet::BindTcp && sockets.may_bind(0)).then_some(0);
            for port in ports.iter().chain(as_client) {
                (&mut layer.ruleset).add_rule(NetPort::new(port, right)).map_err(io::Error::other)?;
            }
        }
    }
    if plan.files.is_none() { layer.allow_moving()? } else { layer }.finish().map(Some)
}

/// The kernel takes ports one by one, so a right that all have is left alone.
fn limited_ports(sockets: &Sockets) -> Vec<(AccessNet, &Ports)> {
    let both = [(AccessNet::ConnectTcp, &sockets.connect), (AccessNet::BindTcp, &sockets.listen)];
    both.into_iter().filter(|(_, ports)| !ports.is_all()).collect()
}

/// Binds the current thread for good. It allocates nothing and takes no lock.
pub fn enter(ruleset: BorrowedFd<'_>, flags: u32) -> io::Result<()> {
    // SAFETY: it takes no pointer.
    checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), flags) }).map(drop)
}

impl Layer {
    fn new(
        abi: u32,
        files: BitFlags<AccessFs>,
        ports: BitFlags<AccessNet>,
        scopes: BitFlags<Scope>,
    ) -> Result<Self, RulesetError> {
        let abi = ABI::from(abi.min(NEWEST) as i32);
        let handled = (files | AccessFs::Refer) & AccessFs::from_all(abi);
        let mut ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement).handle_access(handled)?;
        if !ports.is_empty() {
            ruleset = ruleset.handle_access(ports)?;
        }
        if !scopes.is_empty() {
            ruleset = ruleset.scope(scopes)?;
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
