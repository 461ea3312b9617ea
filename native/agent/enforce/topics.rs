//! What each topic means to a policy. A topic that is missing here does not compile.

use ares_jvm::Stack;
use ares_policy::message::UNKNOWN;
use ares_policy::rules::commands::Command;
use ares_policy::rules::files::{FileAccess, Operation};
use ares_policy::rules::jvm_settings::Setting;
use ares_policy::rules::network::{Endpoint, Network, NetworkAccess, Use};
use ares_policy::{Permission, Policy, Request};

use super::Enforcer;
use crate::hooks::{Outcome, Stop};
use crate::watch::Topic;

/// Whether hooks on `topic` have anything to do under `policy`.
pub fn is_guarded(topic: Topic, policy: &Policy) -> bool {
    match topic {
        Topic::Commands => policy.commands.is_guarded(),
        Topic::Files => policy.files.is_guarded() || policy.hides_facts(),
        Topic::Network => policy.network.is_guarded(),
        Topic::Traffic => policy.network.rules().is_some_and(Network::restricts_traffic),
        Topic::Exit => policy.exit == Permission::Deny,
        Topic::NativeCode => policy.native_code == Permission::Deny,
        Topic::Reflection => policy.reflection == Permission::Deny,
        Topic::JvmSettings => policy.jvm_settings.is_guarded(),
        Topic::Environment => policy.environment.is_guarded(),
        Topic::Properties => policy.properties.is_guarded(),
        Topic::Apis => policy.apis.is_guarded(),
        Topic::Ownership | Topic::Always => true,
    }
}

impl Enforcer {
    /// Judges a call whose guard could not tell what it asks for. No rule permits that.
    pub fn check_unreadable(&self, stack: &Stack<'_>, topic: Topic) -> Outcome {
        let request = match topic {
            Topic::Commands => Request::Command(Command::UNKNOWN),
            Topic::Files => Request::File(FileAccess { operation: Operation::Write, path: None }),
            Topic::Network | Topic::Traffic => {
                Request::Network(NetworkAccess::Endpoint(Use::Connect, Endpoint::Unknown))
            }
            Topic::Exit => Request::Exit(None),
            Topic::NativeCode => Request::NativeCode(UNKNOWN.to_owned()),
            Topic::Reflection => Request::Reflection(UNKNOWN.to_owned()),
            Topic::JvmSettings => Request::Setting(Setting::Other(UNKNOWN.to_owned())),
            // No section of the policy can make up for losing track of who is supervised.
            Topic::Apis | Topic::Environment | Topic::Properties | Topic::Ownership | Topic::Always => {
                return self.attribution.callers(stack).making_sandbox()?.map_or(Ok(()), |_| Err(Stop::Failed));
            }
        };
        self.check(stack, &request)
    }
}
