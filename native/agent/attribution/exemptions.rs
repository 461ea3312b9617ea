//! The work that trusted code does for itself, even with a supervised frame below it.
//!
//! An exemption covers only what its work needs, and nothing that supervised code may have chosen.

use std::ffi::OsStr;
use std::path::Path;

use ares_jvm::Result;
use ares_jvm::os::file::{RESOLVER_SETTINGS, SYSTEM_FOLDERS, is_private};
use ares_policy::paths::covers as lies_in;
use ares_policy::roles::Role;
use ares_policy::rules::files::{FileAccess, Operation};
use ares_policy::rules::network::{NetworkAccess, Use};
use ares_policy::{Request, Site};

use super::frame_info::FrameInfo;
use super::walk::{self, Frames};
use super::{Author, KnownMethod};

/// Where the JDK finds configuration in the user's home.
const USER_FILES: &[&str] =
    &[".accessibility.properties", ".fonts", ".java/fonts", ".local/share/fonts", ".mime.types"];

/// What the JDK takes for a font.
const FONT_EXTENSIONS: &[&str] = &["otf", "pfa", "pfb", "ttc", "ttf"];

/// What the JDK is seen to do with neither an initialiser nor a class loader on the stack.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum JdkWork {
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

/// Whether `request` is the own work of the frame at `depth`.
pub fn is_own_work(frames: &impl Frames, depth: usize, info: FrameInfo, request: &Request) -> Result<bool> {
    match info.known() {
        Some(KnownMethod::LoggingSetUp | KnownMethod::JdkLoggingSetUp) => {
            return Ok(is_own_logging_set_up(frames, depth, info)? && !is_chosen(frames, request)?);
        }
        Some(KnownMethod::Loading | KnownMethod::BuiltInLoading) => return Ok(true),
        Some(KnownMethod::Rolling | KnownMethod::Rotating) => {
            let is_hosts_log = matches!(request, Request::File(access) if frames.is_hosts_log(access));
            return Ok(is_hosts_log && (info.author == Author::Jdk || has_own_logging_settings(frames)?));
        }
        Some(KnownMethod::ClassReading) => return Ok(is_reading_class(frames.site(), request)),
        Some(KnownMethod::SettingsReading) => return is_reading_own_settings(frames, request),
        Some(KnownMethod::JdkWork(work)) if work.covers(frames, request)? => return Ok(true),
        _ => {}
    }
    // The JDK's initialisers are known, and never write, connect or run a command. A library's might.
    let site = frames.site();
    let is_its_work = match (info.is_initialiser, info.author, request) {
        (false, ..) => false,
        (true, Author::Jdk, Request::NativeCode(library)) => is_system(&site.real_path(library), site),
        (true, Author::Jdk, Request::Variable(_) | Request::Property(_)) => true,
        (true, Author::Jdk, _) => return JdkWork::Configuration.covers(frames, request),
        (true, ..) => true,
    };
    Ok(is_its_work && !is_chosen(frames, request)?)
}

/// Whether supervised code may have brought `request` about by changing a system property.
fn is_chosen(frames: &impl Frames, request: &Request) -> Result<bool> {
    Ok(frames.changed_properties()?.name(request, frames.site()))
}

/// Whether a logging library sets itself up from settings that it found by itself.
fn is_own_logging_set_up(frames: &impl Frames, depth: usize, info: FrameInfo) -> Result<bool> {
    // Log4j's `start` has an overload that takes the settings.
    let is_handed_settings = info.author != Author::Jdk && frames.has_parameters(depth)?;
    Ok(frames.logging_configurer(info.known().unwrap_or(KnownMethod::LoggingSetUp))?.is_none() && !is_handed_settings)
}

fn has_own_logging_settings(frames: &impl Frames) -> Result<bool> {
    Ok(frames.logging_configurer(KnownMethod::Rolling)?.is_none())
}

/// Whether `request` reads a class file in a folder of the class path, or a jar of it.
fn is_reading_class(site: &Site, request: &Request) -> bool {
    let Request::File(access @ FileAccess { operation: Operation::Read, .. }) = request else { return false };
    access.real_path().is_some_and(|real| {
        let is_class = real.extension().is_some_and(|it| it == "class");
        real.is_file() && site.class_path().any(|entry| entry == real || (is_class && lies_in(entry, &real)))
    })
}

/// Denied those, a script runtime would go on with its defaults, for the host too.
fn is_reading_own_settings(frames: &impl Frames, request: &Request) -> Result<bool> {
    let Request::File(access @ FileAccess { operation: Operation::Read, .. }) = request else { return Ok(false) };
    let Some(real) = access.real_path() else { return Ok(false) };
    let mut usual = frames.roles().with(Role::SettingsFile).map(|file| frames.site().user_home.join(&file.name));
    Ok((usual.any(|file| frames.site().real_path(file) == real) || frames.is_configured(&real)?)
        && !is_chosen(frames, request)?)
}

/// Whether the classes, pools and threads that the frame at `depth` makes are its own.
pub fn makes_for_itself(frames: &impl Frames, depth: usize, info: FrameInfo) -> Result<bool> {
    Ok(match info.known() {
        Some(KnownMethod::LoggingSetUp | KnownMethod::JdkLoggingSetUp) => is_own_logging_set_up(frames, depth, info)?,
        // Logback makes the pool that compresses at the first rollover.
        Some(KnownMethod::Rolling) => has_own_logging_settings(frames)?,
        // A class file can name any method as its bootstrap method.
        Some(KnownMethod::Bootstrap) => frames.info(depth + 1)?.is_none_or(|linked| !linked.author.is_supervised()),
        Some(
            KnownMethod::Loading
            | KnownMethod::BuiltInLoading
            | KnownMethod::Linking
            | KnownMethod::JdkWork(JdkWork::Fonts),
        ) => true,
        _ => info.is_initialiser,
    })
}

impl JdkWork {
    fn covers(self, frames: &impl Frames, request: &Request) -> Result<bool> {
        let site = frames.site();
        let (access, real) = match request {
            Request::Network(NetworkAccess::LookUp(_)) => return Ok(self == Self::OwnName),
            Request::Network(NetworkAccess::Endpoint(Use::Listen, _)) => return Ok(self == Self::Rebinding),
            Request::Network(NetworkAccess::Endpoint(Use::Receive, _)) => return Ok(self == Self::Flushing),
            Request::File(access) => (access, access.real_path().unwrap_or_default()),
            _ => return Ok(false),
        };
        let is_read = access.operation == Operation::Read;
        let reads_configuration =
            || Ok(is_read && (is_system(&real, site) || frames.is_configured(&real)?) && !is_chosen(frames, request)?);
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
                || (is_read && is_installed_font(&real, site) && !is_chosen(frames, request)?)
                || reads_configuration()?),
            Self::ImageCache => Ok(is_temporary("imageio")),
        }
    }
}

fn is_system(real: &Path, site: &Site) -> bool {
    let is_shared = SYSTEM_FOLDERS.iter().any(|folder| lies_in(Path::new(folder), real))
        || real == site.real_path(RESOLVER_SETTINGS);
    (is_shared && !is_in_project(real, site) && !is_private(real))
        || lies_in(&site.java_home, real)
        || USER_FILES.iter().any(|file| lies_in(&site.real_path(site.user_home.join(file)), real))
}

/// Whether this is a font, or a folder to look for fonts in. The machine's settings can put those anywhere.
fn is_installed_font(real: &Path, site: &Site) -> bool {
    let is_font = |extension: &OsStr| FONT_EXTENSIONS.iter().any(|font| extension.eq_ignore_ascii_case(font));
    !is_in_project(real, site) && (real.extension().is_some_and(is_font) || real.is_dir() || !real.exists())
}

/// Images often keep the project in `/usr/src`.
fn is_in_project(real: &Path, site: &Site) -> bool {
    let root = &site.project_root;
    lies_in(root, real) && root.parent().is_some()
}

/// Whether a library reads a jar of the class path, as it does for its own resources.
pub fn is_library_reading_jar(frames: &impl Frames, request: &Request) -> Result<bool> {
    let Request::File(access @ FileAccess { operation: Operation::Read, .. }) = request else { return Ok(false) };
    if !access.real_path().is_some_and(|real| {
        real.is_file()
            && frames.site().class_path().any(|entry| {
                entry == real || (real.parent() == Some(entry) && real.extension().is_some_and(|it| it == "jar"))
            })
    }) {
        return Ok(false);
    }
    let caller = frames.info(walk::jdk_frames(frames)?.len())?;
    Ok(caller.is_some_and(|caller| caller.author == Author::Trusted && !caller.is(KnownMethod::Proxy)))
}
