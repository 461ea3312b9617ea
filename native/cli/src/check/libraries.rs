//! Warnings about the rights that trusted code has when supervised code calls it.

use ares_policy::rules::files::{FileAccess, Operation};
use ares_policy::rules::network::{Host, Use};
use ares_policy::rules::supervision::ClassPattern;
use ares_policy::{Library, Permission, Request, look_up};

use super::{children, programs};
use crate::words::{self, list};

/// Libraries that do whatever their caller's text says.
const INTERPRETERS: [&str; 9] = [
    "bsh",
    "freemarker",
    "groovy",
    "org.apache.velocity",
    "org.codehaus.groovy",
    "org.mozilla.javascript",
    "org.openjdk.nashorn",
    "org.python",
    "org.springframework.expression",
];
/// Packages that many unrelated libraries share.
const SHARED: [&str; 8] =
    ["com.github", "com.google", "io.github", "jakarta", "javax", "net", "org.apache", "org.eclipse"];

pub fn warnings(library: &Library) -> Vec<String> {
    let mut warnings: Vec<String> = library.packages.iter().filter_map(too_wide).collect();
    let rules = &library.rules;
    let may = |operation, folder: &std::path::Path| {
        let request = Request::File(FileAccess::new(operation, folder.join("any file")));
        rules.decide(&request, look_up::never).is_allowed()
    };
    let reaches_any_host = rules.network.rules().is_none_or(|network| {
        network.rules.iter().any(|rule| rule.host == Host::Any && rule.uses.contains(&Use::Connect))
    });
    let runs_anything = !children::are_held(rules)
        && rules.commands.rules().is_none_or(|it| it.allow.iter().any(|rule| programs::loophole(rule).is_some()));
    let root = &rules.site.project_root;
    let powers = [
        (runs_anything, "run any command".to_owned()),
        (may(Operation::Read, "/".as_ref()), "read any file".to_owned()),
        (may(Operation::Write, root), format!("write anywhere in {}", words::path(root, &rules.site))),
        (reaches_any_host, "connect to any host".to_owned()),
        (rules.reflection == Permission::Allow, "open any private member".to_owned()),
        (rules.exit == Permission::Allow, "end the JVM".to_owned()),
        (!rules.environment.is_guarded(), "read any environment variable".to_owned()),
        (!rules.properties.is_guarded(), "read any system property".to_owned()),
        (!rules.jvm_settings.is_guarded(), "change any setting of the JVM".to_owned()),
    ];
    let powers: Vec<String> = powers.into_iter().filter_map(|(has, power)| has.then_some(power)).collect();
    if !powers.is_empty() {
        warnings.push(format!("it may {} for any sandbox that calls it; list only what it needs", list(powers)));
    }
    warnings
}

fn too_wide(package: &ClassPattern) -> Option<String> {
    let stem = package.as_str().trim_end_matches(['*', '.']);
    if ["com", "io", "java", "org"].iter().chain(&SHARED).any(|shared| package.matches(shared) || stem == *shared) {
        return Some(format!(
            "{package} covers many libraries, and each gets these rights; name the one that needs them"
        ));
    }
    let is_meant = |name: &&str| package.matches(name) || ClassPattern::new(name).matches(stem);
    INTERPRETERS.iter().any(is_meant).then(|| format!("{package} runs scripts, so a script may get these rights"))
}
