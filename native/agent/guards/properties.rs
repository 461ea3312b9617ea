//! The system properties that the JVM was given, and the arguments that name them. A hidden one looks unset.

use ares_jvm::properties::Properties;
use ares_jvm::{Field, Object, jdk};
use ares_policy::rules::environment::COMMAND_LINE;

use super::{Call, Hook, filter};
use crate::enforce::Fact::Property;
use crate::hooks::Outcome;
use crate::watch::Topic;

const SYSTEM: &str = "java/lang/System";
const HANDLE: &str = "java/lang/ProcessHandleImpl";

static PID: Field = Field::new(HANDLE, "pid");

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    filter(Topic::Properties, SYSTEM, "getProperty(Ljava/lang/String;Ljava/lang/String;)", |call| by_name(call, Some(1))),
    filter(Topic::Properties, SYSTEM, "getProperty(Ljava/lang/String;)", |call| by_name(call, None)),
    filter(Topic::Properties, SYSTEM, "setProperty|clearProperty(", |call| by_name(call, None)),
    filter(Topic::Properties, SYSTEM, "getProperties()", all),
    filter(Topic::Properties, "sun/management/RuntimeImpl", "getInputArguments()", jvm_arguments),
    filter(Topic::Properties, HANDLE, "info()", command_line),
];

/// `default` is the parameter that has the result for an unset property.
fn by_name(call: &Call<'_>, default: Option<usize>) -> Outcome {
    let filtered = call.filtered()?;
    let Some(value) = filtered.result() else { return Ok(()) };
    let (name, callers) = (call.object(0)?.text()?, call.callers());
    if call.attribution.is_given(&name, || value.text())
        && !call.enforcer.is_seen_by_all(call.env, Property, &name)
        && call.is_supervised()?
        && !callers.is_jdk_reading()?
        && !callers.library_settings()?(&name)
        && call.enforcer.hides(&call.stack, Property, &name)
    {
        filtered.replace_result(default.map(|index| call.optional(index)).transpose()?.flatten().as_ref());
    }
    Ok(())
}

fn all(call: &Call<'_>) -> Outcome {
    let (filtered, callers) = (call.filtered()?, call.callers());
    if callers.is_jdk_reading()? {
        return Ok(());
    }
    let (Some(real), Some(is_hidden)) = (filtered.result(), call.enforcer.hidden(&call.stack, Property)) else {
        return Ok(());
    };
    let (given, is_setting) = (call.attribution.given_properties(), callers.library_settings()?);
    let hidden: Vec<_> = given.keys().map(String::as_str).filter(|name| is_hidden(name) && !is_setting(name)).collect();
    if !hidden.is_empty() {
        let is_given = |name: &str, value: &Object<'_>| call.attribution.is_given(name, || value.text());
        filtered.replace_result(Some(Properties::of(real)?.copy_without(hidden.into_iter(), is_given)?.object()));
    }
    Ok(())
}

/// Options for agents hold secrets as `-D` does, and count as part of the command line.
fn jvm_arguments(call: &Call<'_>) -> Outcome {
    let filtered = call.filtered()?;
    let (Some(all), Some(is_hidden)) = (filtered.result(), call.enforcer.hidden(&call.stack, Property)) else {
        return Ok(());
    };
    let mut arguments = jdk::to_array(&all)?.texts()?;
    arguments.retain(|argument| match argument.strip_prefix("-D") {
        Some(property) => !is_hidden(property.split_once('=').map_or(property, |(name, _)| name)),
        None => argument.starts_with("-X") || argument.starts_with("--") || !is_hidden(COMMAND_LINE),
    });
    filtered.replace_result(Some(&jdk::list_of(call.env, &arguments)?));
    Ok(())
}

/// The command line of the JVM's parent, such as Maven, has the same secrets. That of one's own child has none.
fn command_line(call: &Call<'_>) -> Outcome {
    let (Some(info), Some(is_hidden)) = (call.filtered()?.result(), call.enforcer.hidden(&call.stack, Property)) else {
        return Ok(());
    };
    let starter = i32::try_from(PID.long(&call.this()?)?).ok().and_then(|pid| call.runs.processes.sandbox_of(pid));
    let is_own_child = starter.is_some() && starter == call.callers().suspect()?;
    if !is_own_child && call.attribution.given_properties().keys().any(|name| is_hidden(name)) {
        jdk::forget_arguments(&info)?;
    }
    Ok(())
}
