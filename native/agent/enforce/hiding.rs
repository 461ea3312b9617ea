//! Which environment variables and system properties a caller sees. Under `mode=audit` that is all of them.

use ares_jvm::{Env, Stack};
use ares_policy::rules::environment::VisibleNames;
use ares_policy::{Policy, Request, Section};

use super::Enforcer;

/// What a policy can hide.
#[derive(Clone, Copy)]
pub enum Fact {
    Variable,
    Property,
}

impl Fact {
    fn request(self, name: &str) -> Request {
        match self {
            Self::Variable => Request::Variable(name.to_owned()),
            Self::Property => Request::Property(name.to_owned()),
        }
    }

    fn section(self, policy: &Policy) -> &Section<VisibleNames> {
        match self {
            Self::Variable => &policy.environment,
            Self::Property => &policy.properties,
        }
    }
}

impl Enforcer {
    pub fn is_seen_by_all(&self, env: Env<'_>, fact: Fact, name: &str) -> bool {
        self.is_permitted_to_all(env, &fact.request(name))
    }

    /// For one that is set, and asked for by its name. A hidden one is recorded, and fails no run.
    pub fn hides(&self, stack: &Stack<'_>, fact: Fact, name: &str) -> bool {
        let request = fact.request(name);
        if self.is_permitted_to_all(stack.env, &request) {
            return false;
        }
        let offenders = self.attribution.callers(stack).offenders(&request);
        let objection = offenders.iter().find_map(|offender| {
            let policy = self.objectors(stack.env, offender.sandbox, &request).pop()?;
            Some((offender, policy.decide(&request, self.look_up).reason()?))
        });
        let Some((offender, reason)) = objection.filter(|_| !self.is_lent_by_library(stack, &request)) else {
            return false;
        };
        self.record_quietly(stack, &request, reason, offender);
        self.agent.enforces()
    }

    /// The test for the names that are hidden from the caller. None if no sandbox behind the call hides any.
    pub fn hidden<'a>(&'a self, stack: &'a Stack<'_>, fact: Fact) -> Option<impl Fn(&str) -> bool + 'a> {
        let offenders = self.attribution.callers(stack).offenders(&fact.request(""));
        let of_runs = offenders.iter().flat_map(|offender| self.policies(stack.env, offender.sandbox));
        let mut policies: Vec<_> = of_runs.flat_map(|(_, policies)| policies).collect();
        policies.retain(|policy| fact.section(policy).is_guarded());
        let lends_any = |library: &Policy| *fact.section(library) != Section::default();
        let has_library = !policies.is_empty() && self.is_in_library(stack, lends_any);
        (!policies.is_empty()).then_some(move |name: &str| {
            let request = fact.request(name);
            self.agent.enforces()
                && self.is_denied_by(&policies, &request)
                && !(has_library && self.is_lent_by_library(stack, &request))
        })
    }
}
