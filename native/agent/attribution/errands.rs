//! The work that trusted code does for itself, even with a supervised frame below it.
//!
//! A boundary excuses only what its work needs, and nothing that supervised code may have chosen.

use std::ffi::OsStr;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use ares_policy::Request;
use ares_policy::paths::covers as lies_in;
use ares_policy::rules::files::{FileAccess, Operation};
use ares_policy::rules::network::{NetworkAccess, Use};

use super::classes::Author;
use super::{Landmark, Role, jdk_frames, logging, properties};
use crate::jvmti::{Env, Frame, Result, Stack};
use crate::state::agent;

/// Where the JDK finds the machine's configuration.
const SYSTEM_FOLDERS: &[&str] = &["/dev", "/etc", "/lib", "/proc", "/sys", "/usr", "/var/cache/fontconfig"];
/// The same, in the user's home.
const USER_FILES: &[&str] =
    &[".accessibility.properties", ".fonts", ".java/fonts", ".local/share/fonts", ".mime.types"];

/// What the JDK takes for a font.
const FONT_EXTENSIONS: &[&str] = &["otf", "pfa", "pfb", "ttc", "ttf"];

/// What the JDK is seen to do with neither an initialiser nor a class loader on the stack.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Errand {
    /// Reads the machine's configuration.
    Configuration,
    /// Reads the names of service providers.
    Services,
    /// Looks up the name of this machine, or checks a name that the resolver gave.
    OwnName,
    /// Opens a file just to get at its attributes.
    Attributes,
    /// Reads fonts, and keeps a list of them in `~/.java/fonts`.
    Fonts,
    /// Keeps an image in a temporary file.
    ImageCache,
    /// Takes back the port of a datagram socket, which Linux drops when it is disconnected.
    Rebinding,
    /// Throws away the datagrams that came before a socket was connected.
    Flushing,
}

/// Whether `request` is the own work of a frame with this role.
pub fn covers(stack: &Stack<'_>, frame: Frame, role: Role, request: &Request) -> Result<bool> {
    let env = stack.env;
    match role.landmark() {
        Some(Landmark::LoggingSetUp) => {
            return Ok(logging::is_own_set_up(stack, frame, role)? && !properties::is_chosen(env, request)?);
        }
        Some(Landmark::Loading | Landmark::BuiltInLoading) => return Ok(true),
        Some(Landmark::Errand(errand)) if errand.covers(env, request)? => return Ok(true),
        _ => {}
    }
    // The JDK's initialisers are known, and never write, connect or run a command. A library's might.
    let is_its_work = match (role.is_initialiser, role.author, request) {
        (false, ..) => false,
        (true, Author::Jdk, Request::NativeCode(library)) => is_system(&agent().site.real_path(library)),
        (true, Author::Jdk, _) => return Errand::Configuration.covers(env, request),
        (true, ..) => true,
    };
    Ok(is_its_work && !properties::is_chosen(env, request)?)
}

/// Whether the classes, pools and threads that a frame with this role makes are its own.
pub fn makes_for_itself(stack: &Stack<'_>, frame: Frame, role: Role) -> Result<bool> {
    Ok(match role.landmark() {
        Some(Landmark::LoggingSetUp) => logging::is_own_set_up(stack, frame, role)?,
        // A class file can name any method as its bootstrap method.
        Some(Landmark::Bootstrap) => match stack.frame(frame.depth + 1)? {
            Some(linked) => Role::of(stack.env, linked.method)?.author != Author::Supervised,
            None => true,
        },
        Some(Landmark::Loading | Landmark::BuiltInLoading | Landmark::Linking | Landmark::Errand(Errand::Fonts)) => {
            true
        }
        _ => role.is_initialiser,
    })
}

impl Errand {
    fn covers(self, env: Env<'_>, request: &Request) -> Result<bool> {
        let site = &agent().site;
        let (access, real) = match request {
            Request::Network(NetworkAccess::LookUp(_)) => return Ok(self == Self::OwnName),
            Request::Network(NetworkAccess::Endpoint(Use::Listen, _)) => return Ok(self == Self::Rebinding),
            Request::Network(NetworkAccess::Endpoint(Use::Receive, _)) => return Ok(self == Self::Flushing),
            Request::File(access) => (access, access.real_path().unwrap_or_default()),
            _ => return Ok(false),
        };
        let is_read = access.operation == Operation::Read;
        let reads_configuration = || {
            Ok(is_read
                && (is_system(&real) || properties::is_configured(env, &real)?)
                && !properties::is_chosen(env, request)?)
        };
        let name = real.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        let is_temporary = |start: &str| {
            real.parent() == Some(&site.real_path(&site.temp_dir)) && name.starts_with(start) && name.ends_with(".tmp")
        };
        let home = site.real_path(&site.user_home);
        match self {
            Self::Configuration => reads_configuration(),
            Self::Services => Ok(is_read
                && site
                    .class_path()
                    .any(|entry| real == entry || real.parent() == Some(&entry.join("META-INF/services")))),
            Self::OwnName | Self::Rebinding | Self::Flushing => Ok(false),
            Self::Attributes => Ok(is_read),
            Self::Fonts => Ok(lies_in(&home.join(".java/fonts"), &real)
                || real == home.join(".java")
                || is_temporary("+~JF")
                || (is_read && is_installed_font(&real) && !properties::is_chosen(env, request)?)
                || reads_configuration()?),
            Self::ImageCache => Ok(is_temporary("imageio")),
        }
    }
}

fn is_system(real: &Path) -> bool {
    let site = &agent().site;
    // `/etc/resolv.conf` is often a link into `/run`, which holds a container's secrets too.
    let is_shared = SYSTEM_FOLDERS.iter().any(|folder| lies_in(Path::new(folder), real))
        || real == site.real_path("/etc/resolv.conf");
    let is_private = || real.metadata().is_ok_and(|file| file.mode() & libc::S_IROTH == 0);
    (is_shared && !is_in_project(real) && !is_private())
        || lies_in(&site.java_home, real)
        || USER_FILES.iter().any(|file| lies_in(&site.real_path(site.user_home.join(file)), real))
}

/// Whether this is a font, or a folder to look for fonts in. The machine's settings can put those anywhere.
fn is_installed_font(real: &Path) -> bool {
    let is_font = |extension: &OsStr| FONT_EXTENSIONS.iter().any(|font| extension.eq_ignore_ascii_case(font));
    !is_in_project(real) && (real.extension().is_some_and(is_font) || real.is_dir() || !real.exists())
}

/// Images often keep the project in `/usr/src`.
fn is_in_project(real: &Path) -> bool {
    let root = &agent().site.project_root;
    lies_in(root, real) && root.parent().is_some()
}

/// Whether a library reads a jar of the class path, as it does for its own resources.
pub fn is_library_reading_jar(stack: &Stack<'_>, request: &Request) -> Result<bool> {
    let Request::File(access @ FileAccess { operation: Operation::Read, .. }) = request else { return Ok(false) };
    if !access.real_path().is_some_and(|real| {
        real.is_file()
            && agent().site.class_path().any(|entry| {
                entry == real || (real.parent() == Some(entry) && real.extension().is_some_and(|it| it == "jar"))
            })
    }) {
        return Ok(false);
    }
    let Some(caller) = stack.frame(jdk_frames(stack)?.len())? else { return Ok(false) };
    let role = Role::of(stack.env, caller.method)?;
    Ok(role.author == Author::Trusted && role.landmark() != Some(Landmark::Proxy))
}
