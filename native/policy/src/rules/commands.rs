//! Which commands may run.

use std::fmt::{self, Display};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::confinement::Confine;
use crate::paths::{self, covers};
use crate::rules::files;
use crate::{Format, Ground, Policy, Reason, Verdict};

/// The `commands` section.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Commands {
    /// One of these must match.
    pub allow: Vec<CommandRule>,
    /// Real paths. If there are any, the program must resolve to a file in one of them.
    pub executables: Vec<PathBuf>,
    /// The variables that a child may get added or changed.
    pub environment: Environment,
    /// Whether the kernel holds a child to the sandbox's rules.
    pub confine: Confine,
}

/// A program and its arguments.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CommandRule(pub Vec<Word>);

/// What one word of a rule matches.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Word {
    /// This text. Ares's programs.
    Exact(String),
    /// This text or, if it names a file in the project, any spelling of that file. Native words.
    SameFile(String),
    /// This text, alone or at the end of a plain path. Ares's arguments.
    PathSuffix(String),
    /// Any one word.
    AnyOne,
    /// All further words, if there are any.
    Rest,
}

/// The variables that a child may get added or changed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Environment {
    /// These.
    Only(Vec<String>),
    /// All but those known to load code. The Ares formats have no list.
    Harmless,
}

impl Default for Environment {
    fn default() -> Self {
        Self::Only(Vec::new())
    }
}

/// A command on its way to being run.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Command {
    /// The program and its arguments. None at all if they could not be read.
    pub words: Vec<String>,
    /// Where and how it will run. A builder that is being constructed does not know yet.
    pub launch: Option<Launch>,
}

/// The surroundings of a child process.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Launch {
    /// Its working directory, if that is not the JVM's.
    pub directory: Option<PathBuf>,
    /// The names of the variables that it gets added or changed.
    pub environment: Vec<String>,
}

impl Commands {
    pub(crate) fn decide<'p>(&'p self, command: &Command, policy: &Policy) -> Verdict<'p> {
        let place = Place::of(command, policy);
        // People build commands in steps. Ares does not let them, and its formats keep to that.
        let may_continue = command.launch.is_none() && policy.format == Format::Native;
        let matches = |rule: &&CommandRule| rule.matches(&command.words, &place, may_continue);
        let (Some(program), Some(rule)) = (command.words.first(), self.allow.iter().find(matches)) else {
            return Verdict::unmatched(!self.allow.is_empty());
        };
        if !self.executables.is_empty() && !place.is_open(program) {
            let is_listed = |real: PathBuf| self.executables.iter().any(|folder| covers(folder, &real));
            if !command.executable(&policy.site.project_root).is_some_and(is_listed) {
                return Verdict::Deny(Reason::ExecutableNotAllowed, None);
            }
        }
        if command.launch.iter().flat_map(|launch| &launch.environment).any(|name| !self.environment.permits(name)) {
            return Verdict::refused(Ground::Always("the child gets a variable that the policy does not allow"));
        }
        Verdict::Allow(Ground::Rule(rule))
    }

    /// The real paths of the files that the rules for a permitted command name: its program, unless a wildcard alone lets
    /// that run, and those of their literal words. A word's file is found from the project, wherever the child runs.
    pub(crate) fn named_files(&self, command: &Command, policy: &Policy) -> Vec<PathBuf> {
        let place = Place::of(command, policy);
        let rules: Vec<_> = self.allow.iter().filter(|rule| rule.matches(&command.words, &place, false)).collect();
        let names_program = !self.executables.is_empty()
            || rules.iter().any(|rule| rule.0.first().is_some_and(|program| program.literal().is_some()));
        let program = command.executable(&policy.site.project_root).filter(|_| names_program);
        let arguments = rules.iter().flat_map(|rule| rule.0.iter().skip(1)).filter_map(Word::literal);
        program.into_iter().chain(arguments.filter_map(|text| place.settled_file(text))).collect()
    }
}

impl Command {
    /// A command that could not be read, which no rule permits.
    pub const UNKNOWN: Self = Self { words: Vec::new(), launch: None };

    /// The real path of the file that would run, found as the JDK finds it: on the JVM's own `PATH`.
    pub fn executable(&self, project_root: &Path) -> Option<PathBuf> {
        find_program(self.words.first()?, &self.directory(project_root))
    }

    fn directory(&self, project_root: &Path) -> PathBuf {
        match self.launch.as_ref().and_then(|launch| launch.directory.as_ref()) {
            Some(directory) => project_root.join(directory),
            None => project_root.to_owned(),
        }
    }
}

/// The real path of `program` for a child that runs in `directory`.
pub fn find_program(program: &str, directory: &Path) -> Option<PathBuf> {
    let is_executable =
        |file: &PathBuf| fs::metadata(file).is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0);
    let found = if program.contains('/') {
        Some(directory.join(program)).filter(is_executable)
    } else {
        search_path().iter().map(|folder| directory.join(folder).join(program)).find(is_executable)
    };
    Some(paths::resolve(&found?)?.real)
}

/// The folders in which the JDK looks for a bare program name. An empty one is the child's directory.
fn search_path() -> Vec<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_else(|| ":/bin:/usr/bin".into())).collect()
}

impl CommandRule {
    fn matches(&self, words: &[String], place: &Place<'_>, may_continue: bool) -> bool {
        for (index, expected) in self.0.iter().enumerate() {
            match (expected, words.get(index)) {
                (Word::Rest, _) => return true,
                (_, None) => return may_continue,
                (_, Some(actual)) if !expected.matches(actual, index == 0, place) => return false,
                _ => {}
            }
        }
        words.len() == self.0.len()
    }
}

impl Word {
    fn matches(&self, actual: &str, is_program: bool, place: &Place<'_>) -> bool {
        match self {
            Self::AnyOne | Self::Rest => true,
            Self::PathSuffix(text) => text == actual || place.ends_in(actual, text),
            Self::Exact(text) | Self::SameFile(text) if is_program && !actual.contains('/') => {
                text == actual && place.finds_same_program(actual)
            }
            Self::Exact(text) => {
                text == actual && place.project_file(text).is_none_or(|file| place.names(actual, &file))
            }
            Self::SameFile(text) => match place.project_file(text) {
                Some(file) => (text == actual || place.is_plain_path(actual)) && place.names(actual, &file),
                None => text == actual,
            },
        }
    }
}

/// The directory against which a command's relative words are resolved.
struct Place<'a> {
    policy: &'a Policy,
    /// None while it can still change.
    directory: Option<PathBuf>,
}

impl<'a> Place<'a> {
    fn of(command: &Command, policy: &'a Policy) -> Self {
        Self { policy, directory: command.launch.as_ref().map(|_| command.directory(&policy.site.project_root)) }
    }

    fn root(&self) -> &Path {
        &self.policy.site.project_root
    }

    /// Whether `path` depends on a directory that is not known yet.
    fn is_open(&self, path: &str) -> bool {
        self.directory.is_none() && path.contains('/') && !path.starts_with('/')
    }

    /// The real path of the file that a rule's word names, in the project or relative to it.
    fn project_file(&self, text: &str) -> Option<PathBuf> {
        let spelled = self.root().join(text);
        let is_of_project = covers(self.root(), &paths::normalise(&spelled)) || Path::new(text).is_relative();
        if !text.is_empty() && is_of_project && spelled.exists() { Some(paths::resolve(&spelled)?.real) } else { None }
    }

    /// The real path of the plain file that a rule's word names, unless supervised code can make it name another.
    fn settled_file(&self, text: &str) -> Option<PathBuf> {
        let resolved = paths::resolve(&self.root().join(text))?;
        let is_settled = !resolved.links.iter().any(|link| files::is_replaceable(self.policy, link));
        (is_settled && resolved.real.is_file()).then_some(resolved.real)
    }

    /// Whether the child will take `word` to mean `file`, whatever supervised code does meanwhile.
    fn names(&self, word: &str, file: &Path) -> bool {
        let Some(resolved) = paths::resolve(&self.directory.as_deref().unwrap_or(self.root()).join(word)) else {
            return false;
        };
        let may_come_to_mean_it = self.directory.is_none()
            && Path::new(word).is_relative()
            && Path::new(word).file_name().is_none_or(|name| Some(name) == file.file_name());
        may_come_to_mean_it
            || (resolved.real == file && !resolved.links.iter().any(|link| files::is_replaceable(self.policy, link)))
    }

    /// Whether a bare name finds what it finds from the project. A relative entry on `PATH` can make it find another.
    fn finds_same_program(&self, name: &str) -> bool {
        let Some(directory) = self.directory.as_deref().filter(|directory| *directory != self.root()) else {
            return true;
        };
        let is_settled = |folder: &PathBuf| folder.is_absolute() && folder.join(name).is_file();
        search_path().iter().take_while(|folder| !is_settled(folder)).all(|folder| folder.is_absolute())
            || find_program(name, directory) == find_program(name, self.root())
    }

    /// Whether `actual` is a plain path, a separator and `text`.
    fn ends_in(&self, actual: &str, text: &str) -> bool {
        !text.is_empty()
            && actual.strip_suffix(text).is_some_and(|head| head.ends_with(['/', '\\']) && self.is_plain_path(head))
    }

    /// Whether `text` can be nothing but a path, to a shell or an option parser. The project's own path may hold anything.
    fn is_plain_path(&self, text: &str) -> bool {
        let rest = paths::below(self.root(), Path::new(text)).and_then(Path::to_str).unwrap_or(text);
        !text.starts_with('-') && is_plain(rest)
    }
}

/// Whether a word may stand for a file that a rule spells otherwise.
pub fn is_plain(word: &str) -> bool {
    word.chars().all(|c| c.is_alphanumeric() || "/\\._-+".contains(c))
}

impl Environment {
    fn permits(&self, name: &str) -> bool {
        match self {
            Self::Only(names) => names.iter().any(|allowed| allowed == name),
            Self::Harmless => !loads_code(name),
        }
    }
}

/// Whether a variable of this name makes the loader, a shell, an interpreter or a common tool run other code.
pub fn loads_code(variable: &str) -> bool {
    const NAMES: &[&str] = &[
        "BASHOPTS",
        "BROWSER",
        "CC",
        "CDPATH",
        "CLASSPATH",
        "CXX",
        "EDITOR",
        "ENV",
        "GCONV_PATH",
        "GLIBC_TUNABLES",
        "HOME",
        "IFS",
        "LOCPATH",
        "MAKEFILES",
        "MAKEFLAGS",
        "MANPAGER",
        "NLSPATH",
        "PAGER",
        "PATH",
        "PROMPT_COMMAND",
        "PS4",
        "SHELL",
        "SHELLOPTS",
        "TAR_OPTIONS",
        "TCLLIBPATH",
        "VISUAL",
        "ZDOTDIR",
    ];
    const PREFIXES: &[&str] = &[
        "_JAVA_", "AWK", "BASH_", "CARGO_", "GCC_", "GEM_", "GIT_", "GRADLE_", "JAVA_", "JDK_", "LD_", "LESS", "LUA_",
        "MAVEN_", "NODE_", "OPENSSL_", "PERL", "PHP", "PYTHON", "R_", "RUBY", "RUSTC", "SSH_", "XDG_",
    ];
    NAMES.contains(&variable) || PREFIXES.iter().any(|prefix| variable.starts_with(prefix))
}

impl Display for CommandRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.iter().map(Word::text)).finish()
    }
}

impl Word {
    /// None for a wildcard.
    fn literal(&self) -> Option<&str> {
        (!matches!(self, Self::AnyOne | Self::Rest)).then(|| self.text())
    }

    /// The word as the native format spells it.
    pub fn text(&self) -> &str {
        match self {
            Self::Exact(text) | Self::SameFile(text) | Self::PathSuffix(text) => text,
            Self::AnyOne => "*",
            Self::Rest => "**",
        }
    }
}
