//! Reads the policy file again while the JVM runs.

use std::sync::Arc;

use ares_jvm::Env;
use ares_policy::Policy;

use super::Api;
use crate::sandboxes::SandboxId;
use crate::watch::Condition;
use crate::{enforce, locations};

impl Api {
    /// All or nothing. The error says why it is nothing.
    pub(super) fn reload(&self, env: Env<'_>) -> Result<(), String> {
        let (context, agent) = (self.context, self.context.agent);
        let file = agent.options.policy.as_ref().ok_or("the agent was started without a policy file")?;
        let policy = Policy::load(file, agent.site.clone()).map_err(|cause| cause.to_string())?;
        let privileged = agent.sandboxes.with(SandboxId::DEFAULT, |it| it.supervision().privileged.clone());
        if !policy.enabled || privileged.as_ref() != Some(&policy.supervision.privileged) {
            return Err(format!("{}: only a restart can change `privileged`, or turn the agent off", file.display()));
        }
        locations::require_somebody(&policy)?;
        enforce::require_kernel(agent, policy.strictest_confine())?;
        for sandbox in policy.sandboxes().filter(|sandbox| sandbox.apis.is_guarded()) {
            let loader = ares_jvm::jdk::system_loader(env).map_err(|cause| cause.to_string())?;
            context.watch_apis(env, &Arc::new(sandbox.clone()), Some(&loader))?;
        }
        // A class that nobody has asked about yet must keep the sandbox that it was loaded in.
        let classes = env.loaded_classes().map_err(|cause| cause.to_string())?;
        classes
            .iter()
            .try_for_each(|class| context.attribution.author(class).map(drop))
            .map_err(|it| it.to_string())?;
        locations::report_empty(&policy);
        // A deployment may have pointed a link at a new file.
        agent.site.protected().extend(&[agent.site.real_path(file)]);
        if policy.sandboxes().any(|sandbox| sandbox.memory.is_some()) {
            agent.watch.note(Condition::Runs);
        }
        agent.sandboxes.declare(&agent.watch, policy);
        context
            .runs
            .watch_sandboxes()
            .map_err(|cause| format!("the new rules hold, but memory is not measured: {cause}"))
    }
}
