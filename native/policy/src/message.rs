//! Ares's sentence for a denial, and text that is safe to print.

use std::borrow::Cow;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::rules::jvm_settings::Setting;
use crate::rules::network::{Endpoint, NetworkAccess, Use};
use crate::{Reason, Request, paths};

/// Stands for what could not be read.
pub const UNKNOWN: &str = "<unknown>";

/// A target is cut after this many bytes, so that a huge argument makes no huge message.
pub const MAX_TARGET_LENGTH: usize = 4096;

/// The languages that Ares speaks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    /// The default.
    English,
    /// For the locale `de`.
    German,
}

/// The kinds of thing that a request is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs, reason = "all but the last two are named after a variant of `Request`")]
pub enum Kind {
    Command,
    File,
    Network,
    Thread,
    Exit,
    NativeCode,
    Reflection,
    Signal,
    Api,
    Setting,
    Variable,
    /// Seeing a system property.
    Property,
    /// Something that no policy can allow.
    Refusal,
    /// Using more time or memory than a budget gives.
    Budget,
}

impl Kind {
    fn noun(self, language: Language) -> &'static str {
        let (english, german) = match self {
            Self::Command => ("Command", "Kommando"),
            Self::File => ("File", "Datei"),
            Self::Network => ("Network", "Netzwerk"),
            Self::Thread => ("Thread", "Thread"),
            Self::Exit => ("JVM", "JVM"),
            Self::NativeCode => ("Native Code", "Nativer Code"),
            Self::Reflection => ("Member", "Member"),
            Self::Signal => ("Process", "Prozess"),
            Self::Api => ("API", "API"),
            Self::Setting => ("Setting", "Einstellung"),
            Self::Variable => ("Variable", "Variable"),
            Self::Property => ("Property", "Property"),
            Self::Refusal => ("Code", "Code"),
            Self::Budget => ("Budget", "Budget"),
        };
        if language == Language::German { german } else { english }
    }
}

/// What was attempted, in a message's words.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Attempt {
    /// What sort of thing it was done to.
    pub kind: Kind,
    /// The verb, always in English.
    pub action: &'static str,
    /// The thing itself.
    pub target: String,
}

impl Attempt {
    /// Puts into words a request that was denied for `reason`.
    pub fn of(request: &Request, reason: Reason, project_root: &Path) -> Self {
        let or_unknown = |text: Option<String>| text.unwrap_or_else(|| UNKNOWN.to_owned());
        let (kind, action, target) = match request {
            Request::Command(command) if reason == Reason::ExecutableNotAllowed => {
                let real = command.executable(project_root).map(|real| real.display().to_string());
                (Kind::File, "execute", or_unknown(real.or_else(|| command.words.first().cloned())))
            }
            Request::Command(command) => {
                (Kind::Command, "execute", or_unknown((!command.words.is_empty()).then(|| command.words.join(" "))))
            }
            Request::File(access) => {
                let path = access.path.as_deref().map(|path| paths::normalise(path).display().to_string());
                (Kind::File, access.operation.right().action(), or_unknown(path))
            }
            Request::Network(NetworkAccess::ReceiveFromAnyone(endpoint)) => {
                (Kind::Network, Use::Receive.action(), endpoint.to_string())
            }
            Request::Network(NetworkAccess::Endpoint(what, endpoint) | NetworkAccess::Served(what, endpoint)) => {
                (Kind::Network, what.action(), endpoint.to_string())
            }
            Request::Network(NetworkAccess::ClientPort(endpoint)) => {
                (Kind::Network, Use::Listen.action(), endpoint.to_string())
            }
            Request::Network(NetworkAccess::LookUp(name)) => (Kind::Network, "resolve", name.clone()),
            Request::Network(NetworkAccess::ReverseLookUp(Endpoint::Inet { address, .. })) => {
                (Kind::Network, "resolve", address.ip().to_string())
            }
            Request::Network(NetworkAccess::ReverseLookUp(_)) => (Kind::Network, "resolve", or_unknown(None)),
            Request::Thread(start) => (Kind::Thread, "create", or_unknown(start.task.first().cloned())),
            Request::Exit(status) => {
                (Kind::Exit, "exit", format!("with status {}", or_unknown(status.map(|status| status.to_string()))))
            }
            Request::NativeCode(what) => (Kind::NativeCode, "use", what.clone()),
            Request::Reflection(member) => (Kind::Reflection, "open", member.clone()),
            Request::Setting(Setting::Property(name)) => (Kind::Setting, "set", name.clone()),
            Request::Setting(Setting::Other(method)) => (Kind::Setting, "change", method.clone()),
            Request::Setting(Setting::PutBack) => (Kind::Setting, "change", UNKNOWN.to_owned()),
            Request::Property(name) => (Kind::Property, "read", name.clone()),
            Request::Variable(name) => (Kind::Variable, "read", name.clone()),
            Request::Api(used) => (Kind::Api, "use", used.name()),
            Request::Signal(pid) => (Kind::Signal, "signal", pid.to_string()),
        };
        Self { kind, action, target: shorten(&target).into_owned() }
    }
}

/// All that Ares's sentence says.
#[derive(Debug, Clone, Copy)]
pub struct Sentence<'a> {
    /// The supervised method, as `class.method`.
    pub offender: &'a str,
    /// What it tried.
    pub attempt: &'a Attempt,
    /// The JDK method that it called, with parameter types in source form.
    pub via: &'a str,
    /// The method that called the supervised code, if there is one.
    pub called_by: Option<&'a str>,
    /// Why it may not.
    pub reason: Reason,
}

impl Sentence<'_> {
    /// The exception's message for a named sandbox, which an operator reads.
    pub fn for_operator(&self, sandbox: &str, language: Language) -> String {
        let Self { offender, attempt: Attempt { kind, action, target }, via, .. } = self;
        let noun = kind.noun(language);
        match language {
            Language::English => {
                format!("The sandbox {sandbox} may not {action} {noun} {target} via {via}, so ares blocked {offender}.")
            }
            Language::German => format!(
                "Die Sandbox {sandbox} darf nicht: {action} {noun} {target} über {via}. ares hat {offender} blockiert."
            ),
        }
    }

    /// The exception's message.
    pub fn in_language(&self, language: Language) -> String {
        let Self { offender, attempt: Attempt { kind, action, target }, via, called_by, reason } = self;
        let noun = kind.noun(language);
        let called_by = called_by.map(|caller| format!(" (called by {caller})")).unwrap_or_default();
        let how = format!("{via}{called_by} | {}", reason.in_language(language));
        match language {
            Language::English => format!(
                "Ares Security Error (Reason: Student-Code; Stage: Execution): {offender} tried to illegally {action} {noun} {target} via {how} but was blocked by Ares."
            ),
            Language::German => format!(
                "Ares Sicherheitsfehler (Grund: Student-Code; Phase: Ausführung): {offender} hat versucht, illegal {action} {noun} {target} über {how} auszuführen, wurde jedoch von Ares blockiert."
            ),
        }
    }
}

impl Reason {
    /// Ares's words for it.
    pub fn in_language(self, language: Language) -> &'static str {
        match (self, language) {
            (Self::NoRule, Language::English) => "Reason: No allow rule configured for this resource type.",
            (Self::NoRule, Language::German) => "Grund: Keine Erlaubnisregel für diesen Ressourcentyp konfiguriert.",
            (Self::NotPermitted, Language::English) => "Reason: No configured allow rule permits this access.",
            (Self::NotPermitted, Language::German) => {
                "Grund: Keine konfigurierte Erlaubnisregel gestattet diesen Zugriff."
            }
            (Self::ExecutableNotAllowed, Language::English) => {
                "Reason: The command is allow-listed, but its executable file path is not in the execute allow-list."
            }
            (Self::ExecutableNotAllowed, Language::German) => {
                "Grund: Der Befehl ist freigegeben, aber sein ausführbarer Dateipfad ist nicht in der Ausführungs-Erlaubnisliste enthalten."
            }
        }
    }
}

/// `text`, or its first [`MAX_TARGET_LENGTH`] bytes and an ellipsis.
pub fn shorten(text: &str) -> Cow<'_, str> {
    match (0..=MAX_TARGET_LENGTH).rev().find_map(|end| text.get(..end)) {
        Some(head) if head.len() < text.len() => Cow::Owned(format!("{head}…")),
        _ => Cow::Borrowed(text),
    }
}

/// `text` with whatever a terminal would obey (escapes, line breaks, changes of direction) spelled out.
pub fn printable(text: &str) -> String {
    let is_obeyed = |c: char| {
        c.is_control() || matches!(c, '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.chars().fold(String::new(), |mut shown, c| {
        if is_obeyed(c) {
            shown.extend(c.escape_default())
        } else {
            shown.push(c)
        }
        shown
    })
}
