//! The plain sentences beside Ares's, which say what was denied and what to do about it.

mod deed;
mod files;
mod lines;

use std::net::SocketAddr;
use std::path::Path;

use crate::message::Language;
use crate::rules::network::{Endpoint, NetworkAccess, Use};
use crate::rules::threads::{Limit, ThreadStart};
use crate::{Policy, Request};
use crate::{Site, Verdict, look_up};

/// A list in a sentence has at most this many items.
const MOST_LISTED: usize = 5;

/// For a grader whose tests and submission cannot be told apart.
pub const ONE_FOLDER: &str = "Compile the submission with `javac -d target/classes SUBMISSION/*.java` and the tests \
    with `javac -cp target/classes:JARS -d target/test-classes TESTS/*.java`, and supervise target/classes, which is the \
    default. To keep one folder, name each class of your own: `supervise: {locations: [FOLDER], except: [MyTest, \
    MyGrader]}`.";

/// Who will read a denial.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    /// Somebody who can change the code, and not the policy.
    Student,
    /// Somebody who runs a host, and can change the policy.
    Operator,
}

/// One sentence in both languages.
struct Advice(String, String);

impl Advice {
    fn in_language(self, language: Language) -> String {
        let Self(english, german) = self;
        if language == Language::German { german } else { english }
    }
}

fn advice(english: &str, german: &str) -> Advice {
    Advice(english.to_owned(), german.to_owned())
}

fn list(items: impl Iterator<Item = String>) -> Option<String> {
    let items: Vec<String> = items.take(MOST_LISTED + 1).collect();
    let shown = items.iter().enumerate().map(|(index, item)| if index < MOST_LISTED { item.as_str() } else { "…" });
    (!items.is_empty()).then(|| shown.collect::<Vec<_>>().join(", "))
}

/// For a denial of native code to a trusted library of this package.
pub fn for_library(package: &str, language: Language) -> String {
    let entry = format!("libraries: [{{packages: [{package}], native-code: allow}}]");
    match language {
        Language::English => format!("If that library works for the host, give it rights of its own with {entry}."),
        Language::German => format!("Wenn diese Bibliothek für den Host arbeitet, gib ihr eigene Rechte mit {entry}."),
    }
}

/// For a denial to code from this folder or jar, which the policy does not name.
pub fn for_unknown_code(real: &Path, site: &Site, language: Language) -> String {
    lines::to_place(real, site).in_language(language)
}

impl Policy {
    /// The line that would allow `request`, which this policy has denied. None if a `deny` or a fixed rule is the cause.
    pub fn line_to_allow(&self, request: &Request, language: Language) -> Option<String> {
        let has_ground = matches!(self.decide(request, look_up::never), Verdict::Deny(_, Some(_)));
        Some(lines::to_allow(request, &self.site).filter(|_| !has_ground)?.in_language(language))
    }

    /// What to do about `request`, which this policy has denied.
    pub fn advice(&self, request: &Request, reader: Reader, language: Language) -> Option<String> {
        let for_anybody = match request {
            Request::Api(_) => self.apis.hint.as_deref().map(|hint| advice(hint, hint)),
            Request::Thread(start) => self.thread_limit(start),
            Request::Network(
                NetworkAccess::Endpoint(Use::Listen, Endpoint::Inet { address, .. })
                | NetworkAccess::ClientPort(Endpoint::Inet { address, .. }),
            ) => self.listening_everywhere(*address),
            _ => None,
        };
        let advice = for_anybody.or_else(|| (reader == Reader::Student).then(|| self.for_student(request)))?;
        Some(advice.in_language(language))
    }

    fn for_student(&self, request: &Request) -> Advice {
        match request {
            Request::Command(_) => {
                let rules = self.commands.rules().into_iter().flat_map(|rules| &rules.allow);
                let words = rules.map(|rule| rule.0.iter().map(|word| word.text()).collect::<Vec<_>>().join(" "));
                match list(words) {
                    Some(list) => {
                        Advice(format!("You may only run: {list}."), format!("Du darfst nur ausführen: {list}."))
                    }
                    None => advice("Solve this without running a program.", "Löse das, ohne ein Programm auszuführen."),
                }
            }
            Request::File(access) => files::advice(self, access),
            Request::Network(_) => {
                let rules = self.network.rules().into_iter().flat_map(|network| &network.rules);
                match list(rules.filter(|rule| !rule.uses.is_empty()).map(|rule| rule.endpoint())) {
                    Some(list) => {
                        Advice(format!("You may only use: {list}."), format!("Du darfst nur verwenden: {list}."))
                    }
                    None => advice("Solve this without the network.", "Löse das ohne Netzwerk."),
                }
            }
            Request::Thread(_) => {
                advice("Solve this without starting this thread.", "Löse das, ohne diesen Thread zu starten.")
            }
            Request::Exit(_) => advice(
                "Return from the method instead of ending the program.",
                "Verlasse die Methode mit return, statt das Programm zu beenden.",
            ),
            Request::NativeCode(_) => advice("Solve this in plain Java.", "Löse das in reinem Java."),
            Request::Reflection(_) => advice(
                "Use only the public members of classes that are not yours.",
                "Verwende nur die öffentlichen Member fremder Klassen.",
            ),
            Request::Signal(_) => {
                advice("End only processes that you have started.", "Beende nur Prozesse, die du gestartet hast.")
            }
            Request::Setting(_) => {
                advice("Leave the settings of the JVM as they are.", "Lass die Einstellungen der JVM, wie sie sind.")
            }
            Request::Property(_) => advice("Solve this without that property.", "Löse das ohne diese Property."),
            Request::Variable(_) => advice("Solve this without that variable.", "Löse das ohne diese Variable."),
            Request::Api(_) => advice("Solve this without that API.", "Löse das ohne diese API."),
        }
    }

    fn thread_limit(&self, start: &ThreadStart) -> Option<Advice> {
        match &self.threads.rules().filter(|_| !start.is_service)?.limit {
            Limit::Alive(max @ 1..) if start.tally.alive >= *max => Some(Advice(
                format!(
                    "The limit of threads that run at once is {max}. Wait for one with join() before starting the next."
                ),
                format!(
                    "Die Grenze für gleichzeitige Threads ist {max}. Warte mit join() auf einen, bevor der nächste startet."
                ),
            )),
            limit @ Limit::Quotas(quotas) if !quotas.is_empty() => Some(Advice(
                format!("The limit of threads in all is {limit}."),
                format!("Die Grenze für alle Threads zusammen ist {limit}."),
            )),
            _ => None,
        }
    }

    /// For a server that takes every address, where a rule would let it take a certain one.
    fn listening_everywhere(&self, address: SocketAddr) -> Option<Advice> {
        let mut rules = self.network.rules().filter(|_| address.ip().is_unspecified())?.rules.iter();
        let rule = rules.find(|rule| rule.listens_on_loopback() && rule.has_port(address.port()))?.on_every_address();
        Some(Advice(
            format!(
                "This listens on every address. Pass InetAddress.getLoopbackAddress(), or allow it with listen: [\"{rule}\"]."
            ),
            format!(
                "Das lauscht auf jeder Adresse. Übergib InetAddress.getLoopbackAddress(), oder erlaube es mit listen: [\"{rule}\"]."
            ),
        ))
    }
}
