//! Changing system properties.
//!
//! `System.getProperties()` hands out the real thing, and its views, iterators and entries lead to the map inside it.
//! All of them end in a few methods of `ConcurrentHashMap`. Those have the hooks, behind a test for that map.

use ares_jvm::{Env, Field, Object, ProbeTest, Result, WatchedMaps, jdk};
use ares_policy::message::UNKNOWN;
use ares_policy::rules::jvm_settings::Setting;

use super::check;
use crate::guards::{Call, Hook, patch};
use crate::hooks::{Outcome, Stop};
use crate::log;
use crate::watch::Condition::{PropertiesReplaced, SettingsGuarded};
use crate::watch::Topic::{Always, JvmSettings, Ownership};

const SYSTEM: &str = "java/lang/System";
/// As many as can be watched at once, besides the properties that the JVM started with.
const MOST_MAPS: usize = 3;

static MAP: Field = Field::new("java/util/Properties", "map");
static DEFAULTS: Field = Field::new("java/util/Properties", "defaults");

/// These go on under a later policy that allows it all, since attribution must know who has set what.
const fn in_map(method: &'static str, run: fn(&Call<'_>) -> Outcome) -> Hook {
    let hook = patch(Ownership, "java/util/concurrent/ConcurrentHashMap", method, run);
    hook.only_if(SettingsGuarded).only_when(ProbeTest::IsWatchedMap)
}

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    in_map("putVal(Ljava/lang/Object;", change_one),
    in_map("replaceNode(Ljava/lang/Object;", change_one),
    in_map("compute|computeIfAbsent|computeIfPresent|merge(Ljava/lang/Object;", change_one),
    in_map("clear()", |call| change(call, Setting::Other("java.util.Properties.clear".to_owned()))),
    patch(Always, SYSTEM, "setProperties(", replace).only_if(SettingsGuarded),
    patch(Ownership, SYSTEM, "setProperty|clearProperty(", change_in_subclass).only_if(SettingsGuarded),
    // `setProperties(null)` makes new ones, which nobody has until they ask for them.
    patch(Always, SYSTEM, "getProperties|setProperty|clearProperty(", |call| Ok(watch_current(call.env)?))
        .only_if(PropertiesReplaced),
];

pub(super) fn watch_current(env: Env<'_>) -> Result<()> {
    watch(jdk::system_properties(env)?)
}

/// Watches `properties` and their defaults.
fn watch(properties: Object<'_>) -> Result<()> {
    let (watched, mut maps, mut next) = (WatchedMaps::define(properties.env())?, Vec::new(), Some(properties));
    while let Some(properties) = next.filter(|_| maps.len() < MOST_MAPS) {
        maps.push(MAP.require(&properties)?);
        next = DEFAULTS.get(&properties)?;
    }
    maps.iter().try_for_each(|map| watched.add(map))
}

fn change_one(call: &Call<'_>) -> Outcome {
    let Some(key) = call.optional(0)? else { return Ok(()) };
    // A key that is no text can claim to equal any name.
    change(call, key.text().map_or_else(|_| Setting::Other(UNKNOWN.to_owned()), Setting::Property))
}

/// A host's own subclass of `Properties` may keep its entries anywhere.
fn change_in_subclass(call: &Call<'_>) -> Outcome {
    if jdk::system_properties(call.env)?.class()?.loader()?.is_none() { Ok(()) } else { change_one(call) }
}

fn change(call: &Call<'_>, setting: Setting) -> Outcome {
    if !call.agent.has_supervised_class() || !call.may_be_supervised()? {
        return Ok(());
    }
    if call.is_watched(JvmSettings) {
        check(call, setting.clone())?;
    }
    Ok(call.callers().note_change(setting)?)
}

fn replace(call: &Call<'_>) -> Outcome {
    change(call, Setting::Other("java.lang.System.setProperties".to_owned()))?;
    let watched = call.optional(0)?.map_or_else(|| call.note(call.env, PropertiesReplaced), watch);
    watched.map_err(|cause| {
        log::warn(format_args!("the new system properties could not be guarded, and were not set: {cause}"));
        Stop::Failed
    })
}
