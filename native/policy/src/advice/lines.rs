//! The lines of a policy that an operator could add.

use std::path::Path;

use super::{Advice, advice};
use crate::paths::below;
use crate::rules::files::Operation;
use crate::rules::jvm_settings::Setting;
use crate::rules::network::{Endpoint, NetworkAccess, Use};
use crate::{Request, Site};

/// `text` as a list of one item. None if a rule would read it as a pattern or a placeholder.
fn item(text: &str) -> Option<String> {
    quoted(text).map(|text| format!("[{text}]"))
}

fn quoted(text: &str) -> Option<String> {
    (!text.contains('*') && !text.contains("${")).then(|| serde_json::to_string(text).ok())?
}

fn path(real: &Path, site: &Site) -> Option<String> {
    item(below(&site.project_root, real).filter(|it| !it.as_os_str().is_empty()).unwrap_or(real).to_str()?)
}

fn endpoint(endpoint: &Endpoint) -> Option<String> {
    match endpoint {
        Endpoint::Inet { address, names } => {
            item(&names.first().map_or_else(|| address.to_string(), |name| format!("{name}:{}", address.port())))
        }
        Endpoint::Unix(path) => item(&format!("unix:{}", path.to_str()?)),
        Endpoint::Unknown => None,
    }
}

/// The narrowest rule for `request`, if there is one.
fn rule(request: &Request, site: &Site) -> Option<String> {
    Some(match request {
        Request::File(access) => match access.operation {
            Operation::Read => format!("files: {{read: {}}}", path(&access.real_path()?, site)?),
            Operation::CreateTemporary => "files: {temporary: allow}".to_owned(),
            Operation::CreateSpecial => return None,
            _ => format!("files: {{write: {}}}", path(&access.real_path()?, site)?),
        },
        Request::Command(command) => {
            let words: Option<Vec<_>> = command.words.iter().map(|word| quoted(word)).collect();
            format!("commands: {{allow: [[{}]]}}", words.filter(|words| !words.is_empty())?.join(", "))
        }
        Request::Network(NetworkAccess::Endpoint(Use::Listen, local)) => {
            format!("network: {{listen: {}}}", endpoint(local)?)
        }
        Request::Network(NetworkAccess::Endpoint(_, peer)) => format!("network: {{connect: {}}}", endpoint(peer)?),
        Request::Network(NetworkAccess::LookUp(name)) => {
            format!("network: {{connect: {}}}", item(&format!("{name}:PORT"))?)
        }
        Request::Thread(start) => format!("threads: {{max: {}}}", start.tally.alive.saturating_add(1)),
        Request::Exit(_) => "exit: allow".to_owned(),
        Request::NativeCode(_) => "native-code: allow".to_owned(),
        Request::Reflection(_) => "reflection: allow".to_owned(),
        Request::Setting(Setting::Property(name)) => format!("jvm-settings: {}", item(name)?),
        Request::Setting(_) => "jvm-settings: allow".to_owned(),
        _ => return None,
    })
}

/// How a sandbox would get `request`.
pub(super) fn to_allow(request: &Request, site: &Site) -> Option<Advice> {
    let rule = rule(request, site)?;
    Some(advice(
        &format!("To allow it, give the sandbox `{rule}`."),
        &format!("Zum Erlauben gib der Sandbox `{rule}`."),
    ))
}

/// What to do about code from this folder or jar, which the policy does not name.
pub(super) fn to_place(real: &Path, site: &Site) -> Advice {
    let (shown, list) = (real.display(), path(real, site).unwrap_or_else(|| "[PATH]".to_owned()));
    let (trust, sandbox) = (format!("`trusted: {list}`"), format!("`sandboxes: {{NAME: {{locations: {list}}}}}`"));
    Advice(
        format!(
            "Its class is from {shown}, which the policy does not name. For the host's own code, write {trust}. Otherwise write {sandbox}."
        ),
        format!(
            "Die Klasse stammt aus {shown}, das die Policy nicht nennt. Für Code des Hosts schreib {trust}, sonst {sandbox}."
        ),
    )
}
