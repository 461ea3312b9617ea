//! What follows from a policy's having several sandboxes, and libraries with rights of their own.

use std::collections::HashSet;
use std::hash::Hash;
use std::sync::Arc;

use crate::roles::Part;
use crate::rules::environment::VisibleNames;
use crate::rules::files::{Files, Operation};
use crate::rules::locations::Locations;
use crate::rules::network::Network;
use crate::rules::supervision::{ClassPattern, Supervision};
use crate::{Permission, Policy, Request, Section, paths};

/// The name of the sandbox that the top-level sections make.
pub const DEFAULT_SANDBOX: &str = "default";

/// The sandbox of code from a place that the policy does not name.
pub const UNKNOWN_SANDBOX: &str = "unknown";

/// An entry of `libraries`.
#[derive(Debug, Clone)]
pub struct Library {
    /// Its trusted classes.
    pub packages: Vec<ClassPattern>,
    /// What they may do when supervised code calls them.
    pub rules: Policy,
    /// Those of its parts that have a role.
    pub parts: Vec<Part>,
}

impl Library {
    /// Whether the class of this binary name is one of its own.
    pub fn has(&self, class: &str) -> bool {
        self.packages.iter().any(|package| package.matches(class))
    }
}

impl Policy {
    /// Those that it names, and then itself: the order in which they match.
    pub fn sandboxes(&self) -> impl Iterator<Item = &Self> {
        self.named.iter().chain([self])
    }

    /// Tells each sandbox and library where the others' code is.
    pub(crate) fn introduce_sandboxes(&mut self) {
        if self.named.is_empty() && self.libraries.is_empty() {
            return;
        }
        let everybody = Arc::new(Locations::of(self.sandboxes().map(|sandbox| &sandbox.supervision)));
        let named = self.named.iter_mut().map(|sandbox| &mut sandbox.supervision);
        for (rank, supervision) in named.chain([&mut self.supervision]).enumerate() {
            supervision.everybody = everybody.clone();
            supervision.rank = (!supervision.is_separate).then_some(rank);
        }
        self.libraries.iter_mut().for_each(|library| library.rules.supervision.everybody = everybody.clone());
    }

    /// A policy that permits no file, endpoint or switch unless all of `policies` do. See [`Request::suits_common_rules`].
    pub fn common_to(policies: &[&Self]) -> Option<Self> {
        let first = policies.first().filter(|_| !policies.iter().any(|policy| policy.for_runs.has_denials()))?;
        let switch = |of: fn(&Self) -> Permission| match policies.iter().all(|it| of(it) == Permission::Allow) {
            true => Permission::Allow,
            false => Permission::Deny,
        };
        let files: Vec<_> = policies.iter().filter_map(|policy| policy.files.rules()).collect();
        let files = shared(files.iter().map(|it| &it.grants)).map(|grants| Files {
            grants,
            deny: all(files.iter().map(|it| &it.deny)),
            has_temporary: false,
        });
        let network: Vec<_> = policies.iter().filter_map(|policy| policy.network.rules()).collect();
        let network = shared(network.iter().map(|it| &it.rules))
            .map(|rules| Network { rules, deny: all(network.iter().map(|it| &it.deny)) });
        let supervision = Supervision { everybody: first.supervision.everybody.clone(), ..Supervision::default() };
        let seen = |of: fn(&Self) -> &Section<VisibleNames>| match policies.iter().any(|it| of(it).is_guarded()) {
            true => Section::default(),
            false => Section::Unguarded,
        };
        Some(Self {
            files: files.map_or(Section::Unguarded, Section::Guarded),
            network: network.map_or(Section::Unguarded, Section::Guarded),
            environment: seen(|it| &it.environment),
            properties: seen(|it| &it.properties),
            exit: switch(|it| it.exit),
            native_code: switch(|it| it.native_code),
            ..Self::denying(first.site.clone(), supervision)
        })
    }
}

impl Request {
    /// Whether [`Policy::common_to`] can speak for all. For the others, having fewer rights can make a policy permit more.
    pub fn suits_common_rules(&self) -> bool {
        match self {
            Self::File(access) => {
                !matches!(access.operation, Operation::MoveTo(_) | Operation::LinkAs(_))
                    && access.path.as_deref().is_some_and(paths::is_plain)
            }
            Self::Network(_) | Self::Exit(_) | Self::NativeCode(_) => true,
            _ => false,
        }
    }
}

/// What each of the lists has. None if there is no list.
fn shared<'a, T: Clone + PartialEq + 'a>(mut lists: impl Iterator<Item = &'a Vec<T>>) -> Option<Vec<T>> {
    let mut shared = lists.next()?.clone();
    lists.for_each(|list| shared.retain(|item| list.contains(item)));
    Some(shared)
}

/// What any of the lists has, once.
fn all<'a, T: Clone + Eq + Hash + 'a>(lists: impl Iterator<Item = &'a Vec<T>>) -> Vec<T> {
    let mut seen = HashSet::new();
    lists.flatten().filter(|item| seen.insert(*item)).cloned().collect()
}
