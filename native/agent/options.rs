//! The text after `-agentpath:libares.so=`.

use std::ffi::OsStr;
use std::path::PathBuf;

use ares_jvm::os::path_from_bytes;
use ares_policy::confinement::Confine;
use ares_policy::message::Language;

const GRAMMAR: &str = "the options are POLICY[,audit=FILE][,mode=enforce|audit][,lang=en|de][,breakpoints=on|off]\
                       [,imports=enforce|ignore][,confine=true|best-effort|false][,trace=commands]\
                       [,stack-check=on|off|verify][,main=PATH]...[,tests=PATH]...";

/// Whether the agent reads a stack by itself, to spare JVMTI those with nothing of interest.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum StackCheck {
    #[default]
    On,
    Off,
    /// It asks JVMTI too, and stops the JVM if that finds more.
    Verify,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Options {
    /// The empty policy if none.
    pub policy: Option<PathBuf>,
    pub audit: Option<PathBuf>,
    /// The folders and jars of the build's main output, if the build tool has named them.
    pub main_output: Vec<PathBuf>,
    pub mode: Mode,
    /// The JVM's locale decides if none.
    pub language: Option<Language>,
    /// Whether the agent asks for breakpoints and local variables. The policy decides if none.
    pub breakpoints: Option<bool>,
    pub stack_check: StackCheck,
    /// The tests' sources and reports, besides the usual folders.
    pub test_folders: Vec<PathBuf>,
    /// Whether Ares 2's `regardingPackageImports` does not hold.
    pub ignores_imports: bool,
    /// `commands.confine`, for policies in Ares 2's format.
    pub confine: Confine,
    /// Whether what the kernel keeps a confined command from is recorded.
    pub traces_commands: bool,
    /// Whether `ares run` gave the agent to every JVM of a build, the build tool's own among them.
    pub is_launched: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Enforce,
    /// Record denials, and let the calls through.
    Audit,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("unknown agent option `{0}`: {GRAMMAR}")]
    Unknown(String),
    #[error("bad value in the agent option `{0}`: {GRAMMAR}")]
    BadValue(String),
    #[error("the agent option `{0}` is given twice")]
    Repeated(String),
    #[error("the agent option `mode=audit` needs `audit=FILE`, or it would record nothing")]
    AuditWithoutLog,
}

impl Options {
    pub fn parse(text: &OsStr) -> Result<Self, Error> {
        let mut options = Self::default();
        let mut seen = Vec::new();
        for (index, item) in
            text.as_encoded_bytes().split(|byte| *byte == b',').enumerate().filter(|(_, item)| !item.is_empty())
        {
            let shown = || String::from_utf8_lossy(item).into_owned();
            let mut halves = item.splitn(2, |byte| *byte == b'=');
            let (key, value) = (halves.next().unwrap_or_default(), halves.next());
            match (key, value) {
                (b"audit", Some(file)) if !file.is_empty() => options.audit = Some(path_from_bytes(file)),
                (b"main" | b"tests", Some(path)) if !path.is_empty() => {
                    let list = if key == b"main" { &mut options.main_output } else { &mut options.test_folders };
                    list.push(path_from_bytes(path));
                    continue;
                }
                (b"mode", Some(b"enforce")) => options.mode = Mode::Enforce,
                (b"mode", Some(b"audit")) => options.mode = Mode::Audit,
                (b"lang", Some(b"en")) => options.language = Some(Language::English),
                (b"lang", Some(b"de")) => options.language = Some(Language::German),
                (b"breakpoints", Some(value @ (b"on" | b"off"))) => options.breakpoints = Some(value == b"on"),
                (b"stack-check", Some(b"on")) => options.stack_check = StackCheck::On,
                (b"stack-check", Some(b"off")) => options.stack_check = StackCheck::Off,
                (b"stack-check", Some(b"verify")) => options.stack_check = StackCheck::Verify,
                (b"imports", Some(value @ (b"enforce" | b"ignore"))) => options.ignores_imports = value == b"ignore",
                (b"confine", Some(b"true")) => options.confine = Confine::On,
                (b"confine", Some(b"best-effort")) => options.confine = Confine::BestEffort,
                (b"confine", Some(b"false")) => options.confine = Confine::Off,
                (b"trace", Some(b"commands")) => options.traces_commands = true,
                (b"launcher", Some(b"ares")) => options.is_launched = true,
                (
                    b"audit" | b"main" | b"tests" | b"mode" | b"lang" | b"breakpoints" | b"imports" | b"confine"
                    | b"stack-check" | b"trace" | b"launcher",
                    Some(_),
                ) => {
                    return Err(Error::BadValue(shown()));
                }
                // A path may hold a `=`, but not before its first `/` or `.`.
                _ if index == 0 && (value.is_none() || !key.iter().all(u8::is_ascii_alphabetic)) => {
                    options.policy = Some(path_from_bytes(item));
                    continue;
                }
                _ => return Err(Error::Unknown(shown())),
            }
            if seen.contains(&key) {
                return Err(Error::Repeated(String::from_utf8_lossy(key).into_owned()));
            }
            seen.push(key);
        }
        if options.mode == Mode::Audit && options.audit.is_none() { Err(Error::AuditWithoutLog) } else { Ok(options) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Options, Error> {
        Options::parse(OsStr::new(text))
    }

    #[test]
    fn reads_every_option() {
        let expected = Options {
            policy: Some("a=b/p.yaml".into()),
            audit: Some("x=1.log".into()),
            main_output: vec!["out".into(), "a.jar".into()],
            mode: Mode::Audit,
            language: Some(Language::German),
            breakpoints: Some(false),
            stack_check: StackCheck::Off,
            ignores_imports: true,
            test_folders: vec!["t".into()],
            confine: Confine::On,
            traces_commands: false,
            is_launched: false,
        };
        assert_eq!(
            parse(
                "./a=b/p.yaml,audit=x=1.log,mode=audit,lang=de,breakpoints=off,stack-check=off,imports=ignore,tests=t,main=out,main=a.jar"
            ),
            Ok(Options { policy: Some("./a=b/p.yaml".into()), ..expected })
        );
    }

    #[test]
    fn the_policy_may_be_left_out() {
        assert_eq!(parse(""), Ok(Options::default()));
        assert_eq!(parse("lang=de").unwrap().policy, None);
        assert_eq!(parse(",lang=de").unwrap().policy, None);
    }

    #[test]
    fn refuses_what_it_does_not_know() {
        assert_eq!(parse("p.yaml,mod=audit"), Err(Error::Unknown("mod=audit".into())));
        assert_eq!(parse("mod=audit"), Err(Error::Unknown("mod=audit".into())));
        assert_eq!(parse("p.yaml,q.yaml"), Err(Error::Unknown("q.yaml".into())));
        assert_eq!(parse("p.yaml,lang=fr"), Err(Error::BadValue("lang=fr".into())));
        assert_eq!(parse("p.yaml,breakpoints=no"), Err(Error::BadValue("breakpoints=no".into())));
        assert_eq!(parse("p.yaml,confine=off"), Err(Error::BadValue("confine=off".into())));
        assert_eq!(parse("p.yaml,audit="), Err(Error::BadValue("audit=".into())));
        assert_eq!(parse("p.yaml,lang=de,lang=en"), Err(Error::Repeated("lang".into())));
        assert_eq!(parse("p.yaml,mode=audit"), Err(Error::AuditWithoutLog));
    }
}
