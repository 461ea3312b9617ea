//! Changing system properties.
//!
//! The views, iterators and entries of `System.getProperties()` lead to the map inside it. All of them end in a few methods
//! of `ConcurrentHashMap`. Those have the hooks, behind a test for that map. Whoever may not see all properties gets a copy,
//! and what is put in or taken out there is passed on.

use ares_jvm::properties::{Properties, is_copy};
use ares_jvm::{Object, ProbeTest, jdk};
use ares_policy::message::UNKNOWN;
use ares_policy::rules::jvm_settings::Setting;

use super::{Kind, put_back};
use crate::attribution::Changes;
use crate::guards::{Call, Hook, filter, patch};
use crate::hooks::{Outcome, Stop};
use crate::log;
use crate::watch::Condition::PropertiesReplaced;
use crate::watch::Topic::{Always, Ownership};

const SYSTEM: &str = "java/lang/System";

const fn in_map(method: &'static str, run: fn(&Call<'_>) -> Outcome) -> Hook {
    patch(Ownership, "java/util/concurrent/ConcurrentHashMap", method, run).only_when(ProbeTest::IsWatchedMap)
}

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    in_map("putVal(Ljava/lang/Object;", put),
    in_map("replaceNode(Ljava/lang/Object;", replace_entry),
    in_map("compute|computeIfAbsent|computeIfPresent|merge(Ljava/lang/Object;", compute),
    filter(Ownership, "java/util/Properties", "compute|computeIfAbsent|computeIfPresent|merge(", pass_on_computed),
    in_map("clear()", clear),
    patch(Always, SYSTEM, "setProperties(", replace_all),
    patch(Ownership, SYSTEM, "setProperty(", |call| change_in_subclass(call, call.optional(1)?)),
    patch(Ownership, SYSTEM, "clearProperty(", |call| change_in_subclass(call, None)),
    // `setProperties(null)` makes new ones, which nobody has until they ask for them.
    patch(Always, SYSTEM, "getProperties|setProperty|clearProperty(", |call| Ok(Properties::of_system(call.env)?.watch()?))
        .only_if(PropertiesReplaced),
];

/// Its flag says to do nothing if there is an entry.
fn put(call: &Call<'_>) -> Outcome {
    let (Some(key), Some(value)) = (call.optional(0)?, call.optional(1)?) else { return Ok(()) };
    set(call, &key, Some(&value), |old| !call.flag(2).is_ok_and(|is_if_absent| is_if_absent && old.is_some()))
}

/// With no new value it removes the entry. The third argument is the old value that it expects, if any.
fn replace_entry(call: &Call<'_>) -> Outcome {
    let (Some(key), expected) = (call.optional(0)?, call.optional(2)?) else { return Ok(()) };
    let is_expected = |old: Object<'_>| expected.is_none_or(|it| it.text() == old.text());
    set(call, &key, call.optional(1)?.as_ref(), |old| old.is_some_and(is_expected))
}

fn set<'e>(
    call: &Call<'e>,
    key: &Object<'e>,
    value: Option<&Object<'e>>,
    takes_effect: impl FnOnce(Option<Object<'e>>) -> bool,
) -> Outcome {
    let map = call.this()?;
    if !is_copy(&map)? {
        return change_one(call, key, value);
    }
    if takes_effect(jdk::value_in(&map, key)?) {
        passed_on(call, Properties::of_system(call.env)?.set(key, value))
    } else {
        Ok(())
    }
}

/// What the function gives is not known yet, so a copy passes it on afterwards.
fn compute(call: &Call<'_>) -> Outcome {
    match call.optional(0)? {
        Some(key) if !is_copy(&call.this()?)? => change(call, named(&key), Changes::Unknown),
        _ => Ok(()),
    }
}

fn pass_on_computed(call: &Call<'_>) -> Outcome {
    if !Properties::of(call.this()?)?.is_copy()? {
        return Ok(());
    }
    passed_on(call, Properties::of_system(call.env)?.set(&call.object(0)?, call.filtered()?.result().as_ref()))
}

fn clear(call: &Call<'_>) -> Outcome {
    if is_copy(&call.this()?)? {
        return passed_on(call, Properties::of_system(call.env)?.clear());
    }
    change(call, Setting::Other("java.util.Properties.clear".to_owned()), Changes::default())
}

fn passed_on(call: &Call<'_>, done: ares_jvm::Result<()>) -> Outcome {
    if call.env.has_exception() { Err(Stop::Thrown) } else { Ok(done?) }
}

/// A host's own subclass of `Properties` may keep its entries anywhere.
fn change_in_subclass(call: &Call<'_>, value: Option<Object<'_>>) -> Outcome {
    match call.optional(0)? {
        Some(key) if Properties::of_system(call.env)?.object().class()?.loader()?.is_some() => {
            change_one(call, &key, value.as_ref())
        }
        _ => Ok(()),
    }
}

fn replace_all(call: &Call<'_>) -> Outcome {
    let new = call.optional(0)?.map(Properties::of).transpose()?;
    if call.agent.has_supervised_class() {
        let changes = new.as_ref().map_or_else(Changes::default, |new| call.attribution.changes_in(new));
        change(call, Setting::Other("java.lang.System.setProperties".to_owned()), changes)?;
    }
    new.map_or_else(|| call.note(call.env, PropertiesReplaced), |new| new.watch()).map_err(|cause| {
        log::warn(format_args!("the new system properties could not be guarded, and were not set: {cause}"));
        Stop::Failed
    })
}

/// A key that is no text can claim to equal any name.
fn named(key: &Object<'_>) -> Setting {
    key.text().map_or_else(|_| Setting::Other(UNKNOWN.to_owned()), Setting::Property)
}

/// A value that is no text is no property's.
fn change_one(call: &Call<'_>, key: &Object<'_>, value: Option<&Object<'_>>) -> Outcome {
    let entry = |name| Changes::Known(value.and_then(|it| Some((name, it.text().ok()?))).into_iter().collect());
    change(call, named(key), key.text().map_or(Changes::Unknown, entry))
}

fn change(call: &Call<'_>, setting: Setting, changes: Changes) -> Outcome {
    put_back::change(call, Kind::Properties, Some(setting))?;
    Ok(call.callers().note_changes(changes)?)
}
