//! Calls that name the host's logs, and those with which supervised code could choose a logging library's settings.

use ares_jvm::{Field, jdk};
use ares_policy::Request;
use ares_policy::rules::files::FileAccess;
use ares_policy::rules::jvm_settings::Setting;

use super::{Call, Hook, filter, patch};
use crate::attribution::{Bound, CallSite, KnownMethod, LogName, Offender};
use crate::hooks::{Outcome, Stop};
use crate::sandboxes::SandboxId;
use crate::watch::Condition::{LoggingLibrary, TestTool};
use crate::watch::Topic::{Always, Ownership};

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    patch(Ownership, "java/util/logging/LogManager", "readConfiguration|updateConfiguration(Ljava/io/InputStream;", configure),
    filter(Ownership, "java/lang/Thread", "getContextClassLoader()", ask_for_loader),
    patch(Always, "java/util/logging/FileHandler", "open(Ljava/io/File;", name_generations),
];

const SETTINGS: &str = "the logging library's settings";

static GENERATIONS: Field = Field::new("java/util/logging/FileHandler", "files");

fn configure(call: &Call<'_>) -> Outcome {
    let Some(sandbox) = call.callers().making_sandbox()? else { return Ok(()) };
    take_over(call, sandbox, format!("java.util.logging.LogManager.{}", call.method()?.name()?))
}

/// From then on all logging is held to the sandbox's rules, the host's too. So it takes the right to change that setting.
fn take_over(call: &Call<'_>, sandbox: SandboxId, setting: String) -> Outcome {
    call.check(&Request::Setting(Setting::Other(setting)))?;
    call.attribution.note_logging_configurer(Some(sandbox));
    Ok(())
}

/// A logging library may be about to read settings that supervised code provides.
pub fn before_reading(call: &Call<'_>, access: &FileAccess) -> Outcome {
    let Some(provider) = call.callers().provider_of_settings(access)? else { return Ok(()) };
    // Under tests there is only the submission, and nobody else's log to break.
    if !call.agent.watch.holds(TestTool) {
        let request = Request::Setting(Setting::Other(SETTINGS.to_owned()));
        call.check(&request)?;
        if provider != SandboxId::DEFAULT {
            call.enforcer.check_by(
                &call.stack,
                &request,
                Offender { sandbox: provider, call_site: CallSite::unknown() },
            )?;
        }
    }
    call.attribution.note_logging_configurer(Some(provider));
    Ok(())
}

/// Libraries ask the thread's loader for their settings. They are not shown that of a plugin which may not give them any.
fn ask_for_loader(call: &Call<'_>) -> Outcome {
    let (filtered, callers) = (call.filtered()?, call.callers());
    let is_due = call.agent.watch.holds(LoggingLibrary) && call.attribution.has_supervised_loaders();
    let Some(loader) = filtered.result().filter(|_| is_due && callers.bound() == Bound::Anybody) else { return Ok(()) };
    let Some(sandbox) = call.attribution.loader_author(&loader)?.sandbox() else { return Ok(()) };
    if !callers.is_called_from(KnownMethod::LoggingSetUp)? {
        return Ok(());
    }
    let request = Request::Setting(Setting::Other(SETTINGS.to_owned()));
    if sandbox == SandboxId::DEFAULT || call.enforcer.permits(call.env, sandbox, &request) {
        call.attribution.note_logging_configurer(Some(sandbox));
    } else if call.agent.enforces() {
        filtered.replace_result(Some(&call.attribution.trusted_ancestor(loader)?));
    }
    Ok(())
}

/// Where somebody else's appender writes is a setting of the whole JVM. It would go there at the host's next line.
pub fn redirect(call: &Call<'_>) -> Outcome {
    let Some(sandbox) = call.callers().making_sandbox()? else { return Ok(()) };
    if call.attribution.owners.of(&call.this()?)?.is_some_and(|owner| owner.sandbox == sandbox) {
        return Ok(());
    }
    let class = call.method()?.class(call.env)?.name()?;
    take_over(call, sandbox, format!("{class}.{}", call.method()?.name()?))
}

pub fn name(call: &Call<'_>, sort: LogName) -> Outcome {
    let index = call.method()?.descriptor()?.parameter_descriptors().position(|it| it == "Ljava/lang/String;");
    let Some(name) = index.map(|index| call.optional(index)).transpose()?.flatten() else { return Ok(()) };
    Ok(call.callers().note_log_name(sort, &name.text()?)?)
}

fn name_generations(call: &Call<'_>) -> Outcome {
    for file in GENERATIONS.require(&call.this()?)?.elements()? {
        let path = jdk::path_of(&file?.ok_or(Stop::Unreadable)?)?;
        call.callers().note_log_name(LogName::File, &path.to_string_lossy())?;
    }
    Ok(())
}
