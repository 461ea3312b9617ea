//! Environment variables. A hidden one looks unset, and nothing is thrown.

use std::env;

use ares_jvm::variables::{self, Variables};
use ares_jvm::{Object, Result};

use super::{Call, Hook, filter, patch};
use crate::enforce::Fact::Variable;
use crate::hooks::Outcome;
use crate::watch::Topic::Environment;

const CLASS: &str = "java/lang/ProcessEnvironment";

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    filter(Environment, CLASS, "getenv(Ljava/lang/String;", by_name),
    filter(Environment, CLASS, "getenv()", |call| replace(call, None, |map| variables::unmodifiable(&map))),
    filter(Environment, CLASS, "environment()", |call| replace(call, None, Ok)),
    filter(Environment, CLASS, "toEnvironmentBlock(", |call| replace(call, call.optional(0)?, |map| variables::block(&map, &call.object(1)?))),
    patch(Environment, "java/lang/ProcessEnvironment$StringEnvironment", "get|containsKey(", in_map),
];

fn by_name(call: &Call<'_>) -> Outcome {
    let filtered = call.filtered()?;
    if filtered.result().is_some() && call.enforcer.hides(&call.stack, Variable, &call.object(0)?.text()?) {
        filtered.replace_result(None);
    }
    Ok(())
}

/// Makes the result from what the caller may see of `map`, or else of the JVM's variables.
fn replace<'e>(
    call: &Call<'e>,
    map: Option<Object<'e>>,
    into_result: impl FnOnce(Object<'e>) -> Result<Object<'e>>,
) -> Outcome {
    let Some(is_hidden) = call.enforcer.hidden(&call.stack, Variable) else { return Ok(()) };
    let all = map.map_or_else(|| Variables::of_jvm(call.env), |map| Variables::of(&map))?;
    call.filtered()?.replace_result(Some(&into_result(all.without(is_hidden)?)?));
    Ok(())
}

/// A copy lacks what is hidden already. This is for the log.
fn in_map(call: &Call<'_>) -> Outcome {
    let Some(name) = call.optional(0)?.and_then(|name| name.text().ok()) else { return Ok(()) };
    if !call.enforcer.is_seen_by_all(call.env, Variable, &name)
        && env::var_os(&name).is_some()
        && !Variables::of(&call.this()?)?.is_same(&Variables::of_jvm(call.env)?)
    {
        call.enforcer.hides(&call.stack, Variable, &name);
    }
    Ok(())
}
