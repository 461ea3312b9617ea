//! How a test's own rules combine with others.

use crate::confinement::Confine;
use crate::rules::environment::VisibleNames;
use crate::{Format, Policy, Section};

impl Policy {
    /// This policy as a test's own, in a JVM that has the `starting` one. It opens nothing that it does not name.
    pub fn for_test_under(mut self, starting: &Self) -> Self {
        if self.format == Format::AresSettings {
            let confine = starting.commands.rules().map_or(Confine::Off, |rules| rules.confine);
            self.commands.rules_mut().into_iter().for_each(|rules| rules.confine = confine);
            let Self { format, file, enabled, commands, native_code, unenforced, .. } = self;
            let (named, libraries, for_runs, harmless) = Default::default();
            let rest = Self { named, libraries, for_runs, harmless, ..starting.clone() };
            return Self { format, file, enabled, commands, native_code, unenforced, ..rest };
        }
        if let (Some(own), Some(seen)) = (self.environment.rules_mut(), starting.environment.rules())
            && *own == VisibleNames::harmless_variables()
        {
            own.read.retain(|name| seen.shows(name.as_str()));
        }
        if let (Some(own), Some(settings)) = (self.jvm_settings.rules_mut(), starting.jvm_settings.rules()) {
            own.has_put_back &= settings.has_put_back;
        }
        if let (Some(own), Some(files)) = (self.files.rules_mut(), starting.files.rules()) {
            own.has_temporary &= files.has_temporary;
        }
        // Ares 2's imports name no member, and so lift no ban on one.
        if self.apis.rules.iter().all(|rule| rule.written.is_none()) {
            let bans = starting.apis.rules.iter().filter(|rule| rule.written.is_some());
            self.apis.rules.splice(..0, bans.cloned());
            self.apis.hint = self.apis.hint.or_else(|| starting.apis.hint.clone());
        }
        Self { supervision: starting.supervision.clone(), ..self }
    }

    /// This policy with the files and endpoints of `further` as well, and with its limit on threads if it guards them.
    pub fn extended_by(&self, further: &Self) -> Self {
        let mut sum = self.clone();
        if let Some(more) = further.files.rules() {
            match &mut sum.files {
                Section::Guarded(files) => {
                    files.grants.extend_from_slice(&more.grants);
                    files.deny.extend_from_slice(&more.deny);
                }
                // What is denied must hold under `files: allow` too.
                Section::Unguarded if !more.deny.is_empty() => sum.files = further.files.clone(),
                Section::Unguarded => {}
            }
        }
        if let (Section::Guarded(network), Some(more)) = (&mut sum.network, further.network.rules()) {
            network.rules.extend_from_slice(&more.rules);
        }
        if let Some(more) = further.threads.rules() {
            match &mut sum.threads {
                Section::Guarded(threads) => threads.limit = more.limit.clone(),
                Section::Unguarded => sum.threads = further.threads.clone(),
            }
        }
        sum
    }
}
