//! The request behind a record, as far as the record tells.

use std::net::SocketAddr;
use std::path::PathBuf;

use ares_policy::Request;
use ares_policy::audit::{Denial, Record};
use ares_policy::message::Kind;
use ares_policy::rules::commands::{Command, Launch};
use ares_policy::rules::files::{FileAccess, Operation};
use ares_policy::rules::network::{Endpoint, NetworkAccess, Use, canonical_name};
use ares_policy::rules::threads::{Tally, ThreadStart};

use super::settings;

pub fn request(record: &Record) -> Option<Request> {
    let denial = &record.denial;
    let details = denial.details.clone();
    Some(match denial.kind {
        Kind::Command => {
            let launch = Launch { directory: details.directory.map(PathBuf::from), environment: details.environment };
            Request::Command(Command { words: details.words, launch: (!details.draft).then_some(launch) })
        }
        Kind::File if details.temporary => {
            let name = PathBuf::from(&record.folders.as_ref()?.temp).join("any temporary file");
            Request::File(FileAccess::new(Operation::CreateTemporary, name))
        }
        Kind::File => {
            let operation = match denial.action.as_str() {
                "read" => Operation::Read,
                "create" if denial.via.contains("createSymbolicLink") => Operation::CreateSpecial,
                "delete" => Operation::Delete,
                _ => Operation::Write,
            };
            Request::File(FileAccess { operation, path: details.path.map(PathBuf::from) })
        }
        Kind::Network => Request::Network(network(denial)?),
        Kind::Thread => Request::Thread(ThreadStart {
            starter: denial.offender.rsplit_once('.')?.0.to_owned(),
            tally: Tally { alive: details.threads.unwrap_or(1).saturating_sub(1), ..Tally::default() },
            ..ThreadStart::default()
        }),
        Kind::Exit => Request::Exit(None),
        Kind::NativeCode => Request::NativeCode(denial.target.clone()),
        Kind::Reflection => Request::Reflection(denial.target.clone()),
        Kind::Signal => Request::Signal(denial.target.parse().ok()?),
        Kind::Setting => Request::Setting(settings::setting(record)),
        Kind::Property => Request::Property(denial.target.clone()),
        Kind::Variable => Request::Variable(denial.target.clone()),
        Kind::Api | Kind::Refusal | Kind::Budget => return None,
    })
}

fn network(denial: &Denial) -> Option<NetworkAccess> {
    let endpoint = || match (&denial.details.path, denial.target.rsplit_once(':')) {
        (Some(path), _) => Some(Endpoint::Unix(path.into())),
        (None, parts) => {
            let address = SocketAddr::new(parts?.0.parse().ok()?, parts?.1.parse().ok()?);
            Some(Endpoint::Inet { address, names: denial.details.names.iter().map(|it| canonical_name(it)).collect() })
        }
    };
    Some(match denial.action.as_str() {
        "resolve" => NetworkAccess::LookUp(denial.target.clone()),
        "listen" if denial.details.client => NetworkAccess::ClientPort(endpoint()?),
        "listen" => NetworkAccess::Endpoint(Use::Listen, endpoint()?),
        _ => NetworkAccess::Endpoint(Use::Connect, endpoint()?),
    })
}
