//! The natives' part in forbidden APIs.

use ares_jvm::{Env, Error, Object, Result};

use super::Api;

/// Gets the supervised classes ready for a test's policy. The inner error is a mistake in that policy.
pub fn watch(api: &Api, env: Env<'_>, policy: i32) -> Result<std::result::Result<(), String>> {
    let loader = tests_loader(env)?;
    Ok(api.policies.get(policy)?.iter().try_for_each(|policy| api.context.watch_apis(env, policy, Some(&loader))))
}

/// A line for each use that the calling test's rules deny, and then one for each hint.
pub fn list(api: &Api, env: Env<'_>) -> Result<Vec<String>> {
    let (uses, hints) = api.context.forbidden_api_uses(&api.policies.starting.supervision, &tests_loader(env)?)?;
    Ok(uses.iter().map(|used| format!("- {used}")).chain(hints).collect())
}

/// Test frameworks find their classes through it.
fn tests_loader(env: Env<'_>) -> Result<Object<'_>> {
    env.context_loader()?.ok_or(Error::Unexpected)
}
