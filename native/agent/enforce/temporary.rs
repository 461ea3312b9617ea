//! Whose a temporary file is.

use ares_jvm::{Result, Stack};
use ares_policy::Request;
use ares_policy::rules::files::{FileAccess, Operation, is_in_temp_dir};
use ares_policy::rules::temporary::Owner;

use super::Enforcer;
use crate::attribution::KnownMethod;
use crate::sandboxes::{Sandbox, SandboxId};

impl Enforcer {
    /// Gives a new temporary file or folder to all who are behind the call, or to the test for which it was made.
    pub fn note_temporary(&self, stack: &Stack<'_>, access: FileAccess) -> Result<()> {
        let (site, callers) = (&self.agent.site, self.attribution.callers(stack));
        let Some(real) = access.real_path() else { return Ok(()) };
        let request = Request::File(access);
        let offenders = if self.agent.has_supervised_class() { callers.offenders(&request) } else { Vec::new() };
        if offenders.is_empty() && callers.is_called_from(KnownMethod::TestFolder)? {
            site.temporary.add(real, vec![Owner::Tests]);
        // Anywhere else a rule has let it be made, and that rule says what more may be done with it.
        } else if !offenders.is_empty() && is_in_temp_dir(site, &real) {
            let library = self.library_rules(stack, |rules| rules.decide(&request, self.look_up).is_allowed());
            let sandboxes = offenders.iter().filter_map(|offender| self.owner_for(offender.sandbox));
            site.temporary.add(real, sandboxes.chain(library.map(|rules| Owner::Code(rules.name, None))).collect());
        }
        Ok(())
    }

    /// Whether `files.temporary` is the rule that the sandbox lacks for `request`.
    pub(super) fn is_about_temporary(&self, sandbox: SandboxId, request: &Request) -> bool {
        let Request::File(access) = request else { return false };
        let (site, own) = (&self.agent.site, self.agent.sandboxes.own_place(sandbox));
        access.real_path().is_some_and(|real| {
            let has_it = |it: &Sandbox| site.temporary.around(&it.starting_policy, own.as_deref(), &real).is_some();
            (access.operation == Operation::CreateTemporary && is_in_temp_dir(site, &real))
                || self.agent.sandboxes.with(sandbox, has_it) == Some(true)
        })
    }

    fn owner_for(&self, sandbox: SandboxId) -> Option<Owner> {
        let name = self.agent.sandboxes.with(sandbox, |it| it.starting_policy.name.clone())?;
        Some(Owner::Code(name, self.agent.sandboxes.own_place(sandbox).map(|place| place.to_path_buf())))
    }
}
