//! The hooks in trusted libraries, which follow from the roles of their parts.

use ares_policy::roles::{Part, Role, Roles};

use super::owned_objects::{own_instance, own_pool};
use super::{Call, Hook, interpreters, logging, patch, receivers, tasks};
use crate::attribution::{KnownMethod, LogName, Owned};
use crate::hooks::Outcome;
use crate::watch::Topic::{self, Always, Ownership};

pub fn hooks(roles: &'static Roles) -> Vec<Hook> {
    let made = roles.with(Role::Pool).map(|pool| in_library(Ownership, pool, "<init>", own_pool));
    roles.all().iter().filter_map(hook).chain(made).collect()
}

fn hook(part: &Part) -> Option<Hook> {
    let (topic, run): (Topic, fn(&Call<'_>) -> Outcome) = match part.role {
        Role::Owned => (Ownership, |call| own_instance(call, Owned::Adapter)),
        Role::Function => (Always, interpreters::make_function),
        Role::CopiesFunction => (Ownership, interpreters::copy_function),
        Role::RedirectsLog => (Ownership, logging::redirect),
        Role::NamesLog => (Always, |call| logging::name(call, LogName::File)),
        Role::NamesLogPattern => (Always, |call| logging::name(call, LogName::Pattern)),
        Role::Pool => (Ownership, |call| receivers::enter(call, KnownMethod::Pool)),
        Role::TakesTask => (Ownership, tasks::to_pool),
        Role::RunsTask => (Ownership, tasks::run_argument),
        _ => return None,
    };
    Some(in_library(topic, part, part.methods.as_deref().unwrap_or("<init>"), run))
}

fn in_library(topic: Topic, part: &Part, methods: &str, run: fn(&Call<'_>) -> Outcome) -> Hook {
    patch(topic, part.name.replace('.', "/").leak(), format!("{methods}(").leak(), run).in_library()
}
