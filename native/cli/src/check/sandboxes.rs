//! Warnings about whose code is whose.

use std::path::{Path, PathBuf};

use ares_policy::rules::files::{FileAccess, Operation};
use ares_policy::rules::supervision::ClassPattern;
use ares_policy::{Place, Policy, Request, look_up};

use super::describe;
use crate::words::{self, list};

/// For one of the sandboxes of a `policy` that has several.
pub fn warnings(sandbox: &Policy, policy: &Policy) -> Vec<String> {
    let (rules, site) = (&sandbox.supervision, &sandbox.site);
    let mut warnings = Vec::from_iter(shadowing(sandbox, policy));
    if rules.locations.is_empty() && !rules.packages.is_empty() {
        warnings.push(
            "it is chosen by packages alone, and a plugin chooses its own package names; name its locations".to_owned(),
        );
    }
    if !rules.locations.is_empty() && !rules.locations.iter().any(Place::has_match) {
        let places = rules.locations.iter().map(|place| words::path(&place.written(), site));
        warnings.push(format!("its locations match nothing: {}", list(places)));
    }
    for place in rules.locations.iter().filter(|it| rules.is_separate && !it.is_pattern() && it.path.is_dir()) {
        warnings.push(format!(
            "`separate` makes one sandbox of all that is in {}; write {} for one for each jar",
            words::path(&place.path, site),
            words::path(&place.path.join("*.jar"), site)
        ));
    }
    if is_unused_default(sandbox) && !describe::grants(sandbox).is_empty() {
        warnings.push("the top-level rules have no code, and no sandbox inherits them".to_owned());
    }
    let others = policy.sandboxes().filter(|other| other.name != sandbox.name);
    let exposed: Vec<&str> = others.filter(|other| may_change(sandbox, other)).map(|it| it.name.as_str()).collect();
    if !exposed.is_empty() {
        warnings.push(format!("it may write where the code of {} lies, and so gain those rights", list(exposed)));
    }
    warnings
}

/// Whether this is the top level of a policy whose code is all in named sandboxes.
pub fn is_unused_default(sandbox: &Policy) -> bool {
    !sandbox.named.is_empty() && sandbox.supervision.is_empty()
}

/// The warning for a sandbox that can get no class, whatever files there will be.
fn shadowing(sandbox: &Policy, policy: &Policy) -> Option<String> {
    let earlier = || policy.sandboxes().take_while(|other| other.name != sandbox.name);
    let by_location = |place: &Place| {
        let examples = examples(place);
        let covers_all = |wider: &Place| examples.iter().all(|path| wider.covers(path));
        earlier().find(|other| other.supervision.locations.iter().any(covers_all))
    };
    let by_package = |package: &ClassPattern| earlier().find(|it| it.supervision.covers_package(package.as_str()));
    let rules = &sandbox.supervision;
    let takers = rules.locations.iter().map(by_location).chain(rules.packages.iter().map(by_package));
    let mut names: Vec<&str> = takers.map(|taker| Some(taker?.name.as_str())).collect::<Option<_>>()?;
    names.sort_unstable();
    names.dedup();
    (!names.is_empty()).then(|| {
        format!("all of its code belongs to {}, since the first sandbox that matches takes a class", list(names))
    })
}

/// Paths that another place covers only if it covers all of `place`. Nothing but a `*` matches the `*` in them.
fn examples(place: &Place) -> [PathBuf; 2] {
    let written = place.written();
    let with =
        |folders| written.iter().map(|part| if part == "**" { Path::new(folders) } else { part.as_ref() }).collect();
    ["", "*/*/*/*/*/*/*/*"].map(with)
}

/// Most locations are never writable. That does not hold without file rules, or in one that is the whole project.
fn may_change(sandbox: &Policy, other: &Policy) -> bool {
    let locations = &other.supervision.locations;
    let Some(files) = sandbox.files.rules() else { return !locations.is_empty() };
    let jars = files.grants.iter().flat_map(|grant| [grant.place.written(), grant.place.written().join("any.jar")]);
    jars.filter(|jar| locations.iter().any(|place| place.covers(jar)))
        .any(|jar| sandbox.decide(&Request::File(FileAccess::new(Operation::Write, jar)), look_up::never).is_allowed())
}
