//! Looks at where a policy says that the supervised code is, before any of it is loaded.

use ares_policy::advice::ONE_FOLDER;
use ares_policy::{Place, Policy};

use crate::log;

pub fn require_somebody(policy: &Policy) -> Result<(), String> {
    if !policy.supervision.is_empty() || !policy.named.is_empty() {
        return Ok(());
    }
    Err(format!(
        "nobody to supervise: the policy has no `supervise.locations` or `supervise.packages`, \
         and there is no target/classes or build/classes/*/main in {} (`ares learn` takes --location). {ONE_FOLDER}",
        policy.site.project_root.display()
    ))
}

/// Warns of each sandbox whose locations match nothing. A server may go on for months.
pub fn report_empty(policy: &Policy) {
    for Policy { name, supervision, .. } in policy.sandboxes() {
        if !supervision.locations.is_empty() && !supervision.locations.iter().any(Place::has_match) {
            let locations: Vec<_> = supervision.locations.iter().map(Place::to_string).collect();
            log::warn(format_args!("the locations of the sandbox {name} match nothing: {}", locations.join(", ")));
        }
    }
}
