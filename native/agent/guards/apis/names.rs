//! Makes sure that each entry of `apis` names something. A slip would silently forbid nothing.

use std::collections::BTreeSet;
use std::fs;

use ares_jvm::{Class, Object, Result, jdk};
use ares_policy::Policy;
use ares_policy::class_names::classes_in;

use super::resolution::{dotted, lineage, member_names};
use crate::guards::Context;

/// The class of a name in which nested classes follow dots too.
pub fn class_named<'e>(loader: &Object<'e>, name: &str) -> Option<Class<'e>> {
    let parts: Vec<&str> = name.split('.').collect();
    (0..parts.len()).rev().find_map(|outermost| {
        let (package, classes) = parts.split_at(outermost);
        jdk::load_class(loader, &[package, &[&classes.join("$")]].concat().join("/")).ok()
    })
}

/// The error for the first entry that `loader` has nothing for.
pub fn check(context: &Context, policy: &Policy, loader: &Object<'_>) -> std::result::Result<(), String> {
    for rule in &policy.apis.rules {
        let Some(written) = &rule.written else { continue };
        let alternatives =
            alternatives(context, &rule.name, loader).map_err(|cause| format!("cannot look up {written}: {cause}"))?;
        if let Some(known) = alternatives {
            return Err(policy.unknown_name(written, &known).to_string());
        }
    }
    Ok(())
}

/// None if the name exists, and otherwise those that it may be a slip for.
fn alternatives(context: &Context, name: &str, loader: &Object<'_>) -> Result<Option<Vec<String>>> {
    if class_named(loader, name).is_some() {
        return Ok(None);
    }
    let (owner, member) = name.rsplit_once('.').unwrap_or_default();
    if let Some(class) = class_named(loader, owner) {
        let members = lineage(&class)?.iter().map(member_names).collect::<Result<Vec<_>>>()?.concat();
        let is_known = members.iter().any(|known| known == member);
        return Ok((!is_known).then(|| members.iter().map(|known| format!("{owner}.{known}")).collect()));
    }
    let is_within =
        |known: &String| known.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    let packages = jdk::boot_packages(loader.env())?;
    if packages.iter().any(is_within) {
        return Ok(None);
    }
    context.attribution.survey_class_path(loader)?;
    let site = &context.agent.site;
    let mut classes: BTreeSet<String> =
        site.class_path().to_vec().iter().flat_map(|it| classes_in(it)).map(|it| dotted(&it)).collect();
    if classes.iter().any(is_within) {
        return Ok(None);
    }
    // The JDK lists its most used classes there.
    classes.extend(fs::read_to_string(site.java_home.join("lib/classlist")).unwrap_or_default().lines().map(dotted));
    let in_full = packages.iter().filter(|it| it.starts_with("java.")).map(|package| format!("{package}.{name}"));
    let is_real = |full: &String| {
        [Some(full.as_str()), full.rsplit_once('.').map(|it| it.0)]
            .into_iter()
            .flatten()
            .any(|it| class_named(loader, it).is_some())
    };
    if let Some(full) = in_full.filter(|_| name.starts_with(char::is_uppercase)).find(is_real) {
        return Ok(Some(vec![full]));
    }
    let with_member =
        classes.iter().filter(|_| owner.contains(char::is_uppercase)).map(|class| format!("{class}.{member}"));
    Ok(Some(with_member.chain(classes.iter().cloned()).chain(packages).collect()))
}
