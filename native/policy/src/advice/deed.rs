//! What a student reads first in a test's failure: what their code did, and where.

use std::path::Path;

use super::Advice;
use crate::message::{Attempt, Kind, Language, printable};
use crate::paths::below;

/// A longer target would push the advice out of sight. Ares's sentence has all of it.
const MOST_CHARACTERS: usize = 80;

impl Attempt {
    /// Two plain sentences. `place` is the `File.java:line` of the student's code.
    pub fn for_student(&self, place: &str, project_root: &Path, language: Language) -> String {
        let deed = self.deed(&printable(&self.short_target(project_root))).in_language(language);
        match language {
            Language::English => format!("Your code tried to {deed} ({place}). That is not allowed here."),
            Language::German => format!("Dein Code hat versucht, {deed} ({place}). Das ist hier nicht erlaubt."),
        }
    }

    fn short_target(&self, project_root: &Path) -> String {
        let in_project = below(project_root, Path::new(&self.target)).filter(|_| self.kind == Kind::File);
        let target = in_project.and_then(Path::to_str).map_or(&*self.target, |it| if it.is_empty() { "." } else { it });
        let mut characters = target.chars();
        let head: String = characters.by_ref().take(MOST_CHARACTERS).collect();
        if characters.next().is_some() { head + "…" } else { head }
    }

    fn deed(&self, target: &str) -> Advice {
        let (english, german) = match (self.kind, self.action) {
            (Kind::Command, _) | (Kind::File, "execute") => ("run the command {}", "den Befehl {} auszuführen"),
            (Kind::File, "read") => ("read the file {}", "die Datei {} zu lesen"),
            (Kind::File, "create") => ("create the file {}", "die Datei {} anzulegen"),
            (Kind::File, "delete") => ("delete the file {}", "die Datei {} zu löschen"),
            (Kind::File, _) => ("change the file {}", "die Datei {} zu ändern"),
            (Kind::Network, "connect") => ("connect to {}", "sich mit {} zu verbinden"),
            (Kind::Network, "listen") => ("listen on {}", "auf {} zu lauschen"),
            (Kind::Network, "send") => ("send to {}", "an {} zu senden"),
            (Kind::Network, "receive") => ("receive from {}", "von {} zu empfangen"),
            (Kind::Network, _) => ("look up the host {}", "den Host {} nachzuschlagen"),
            (Kind::Thread, _) => ("start a thread", "einen Thread zu starten"),
            (Kind::Exit, _) => {
                ("end the program, as with System.exit", "das Programm zu beenden, etwa mit System.exit")
            }
            (Kind::NativeCode, _) => ("use native code through {}", "über {} nativen Code zu verwenden"),
            (Kind::Reflection, _) => ("open {} by reflection", "{} per Reflection zu öffnen"),
            (Kind::Signal, _) => ("end the process {}", "den Prozess {} zu beenden"),
            (Kind::Setting, _) => ("change the setting {}", "die Einstellung {} zu ändern"),
            (Kind::Variable, _) => ("read the environment variable {}", "die Umgebungsvariable {} zu lesen"),
            (Kind::Property, _) => ("read the system property {}", "die System-Property {} zu lesen"),
            (Kind::Budget, _) => ("use more than its limit of {}", "mehr als sein Limit von {} zu verbrauchen"),
            (Kind::Api | Kind::Refusal, _) => ("use {}", "{} zu verwenden"),
        };
        Advice(english.replace("{}", target), german.replace("{}", target))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn told(kind: Kind, action: &'static str, target: &str, language: Language) -> String {
        Attempt { kind, action, target: target.to_owned() }.for_student("Text.java:7", Path::new("/p"), language)
    }

    #[test]
    fn says_what_was_done_and_where() {
        assert_eq!(
            told(Kind::File, "read", "/p/data/a.txt", Language::English),
            "Your code tried to read the file data/a.txt (Text.java:7). That is not allowed here."
        );
        assert_eq!(
            told(Kind::File, "overwrite", "/p2/a.txt", Language::German),
            "Dein Code hat versucht, die Datei /p2/a.txt zu ändern (Text.java:7). Das ist hier nicht erlaubt."
        );
    }

    #[test]
    fn a_target_stays_short_and_on_one_line() {
        let text = told(Kind::Command, "execute", &format!("echo\n{}", "ä".repeat(500)), Language::English);
        assert!(text.contains(&format!("command echo\\n{}… (Text.java:7)", "ä".repeat(75))), "{text}");
    }
}
