//! The hooks in trusted libraries, which follow from the roles of their parts.

use ares_policy::roles::{Part, Role, Roles};

use super::owned_objects::own_instance;
use super::{Call, Hook, interpreters, logging, patch};
use crate::attribution::{LogName, Owned};
use crate::hooks::Outcome;
use crate::watch::Topic::{self, Always, Ownership};

pub fn hooks(roles: &'static Roles) -> Vec<Hook> {
    roles.all().iter().filter_map(hook).collect()
}

fn hook(part: &Part) -> Option<Hook> {
    let (topic, run): (Topic, fn(&Call<'_>) -> Outcome) = match part.role {
        Role::Owned => (Ownership, |call| own_instance(call, Owned::Adapter)),
        Role::Function => (Always, interpreters::make_function),
        Role::CopiesFunction => (Ownership, interpreters::copy_function),
        Role::RedirectsLog => (Ownership, logging::redirect),
        Role::NamesLog => (Always, |call| logging::name(call, LogName::File)),
        Role::NamesLogPattern => (Always, |call| logging::name(call, LogName::Pattern)),
        _ => return None,
    };
    let methods = format!("{}(", part.methods.as_deref().unwrap_or("<init>"));
    Some(patch(topic, part.name.replace('.', "/").leak(), methods.leak(), run).in_library())
}
