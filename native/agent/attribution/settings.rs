//! Who changes a setting of the JVM: the JDK for itself, or supervised code.

use std::collections::HashSet;
use std::sync::Mutex;

use ares_jvm::Result;
use ares_policy::rules::jvm_settings::Setting;

use super::{Callers, KnownMethod};
use crate::sync::lock;

/// The methods with which the JDK sets something for itself. They take no value from their caller.
const SET_UP: &[(&str, &str)] = &[
    ("java/util/TimeZone", "setDefaultZone"),
    ("java/awt/Toolkit", "initAssistiveTechnologies"),
    ("sun/awt/X11/XToolkit", "init"),
    ("java/util/logging/LogManager", "ensureLogManagerInitialized"),
    ("java/util/logging/LogManager", "initializeGlobalHandlers"),
    ("java/util/logging/FileHandler", "rotate"),
    ("javax/security/auth/login/Configuration", "getConfiguration"),
    ("jdk/jfr/internal/Repository", "newChunk"),
];

/// With more names than this, or a longer one, any property counts as set by supervised code.
const MOST_NAMES: usize = 1024;
const LONGEST_NAME: usize = 1024;

/// The system properties that supervised code has set. None if that could be any.
#[derive(Default)]
pub(super) struct SetProperties(Mutex<Option<HashSet<String>>>);

impl SetProperties {
    pub fn begin(&self) {
        *lock(&self.0) = Some(HashSet::new());
    }

    pub fn is_empty(&self) -> bool {
        lock(&self.0).as_ref().is_some_and(HashSet::is_empty)
    }

    pub fn may_hold(&self, name: &str) -> bool {
        lock(&self.0).as_ref().is_none_or(|names| names.contains(name))
    }

    fn add(&self, setting: Setting) {
        let mut known = lock(&self.0);
        match (&mut *known, setting) {
            (Some(names), Setting::Property(name)) if names.len() < MOST_NAMES && name.len() <= LONGEST_NAME => {
                names.insert(name);
            }
            _ => *known = None,
        }
    }
}

impl Callers<'_, '_> {
    /// Whether the JDK makes the call for itself, with nobody else's code and no reflection in between.
    pub fn is_jdks_own_setting(self) -> Result<bool> {
        let frames = self.jdk_frames()?.into_iter().take_while(|info| !info.is(KnownMethod::Invocation));
        for (depth, info) in frames.enumerate() {
            let method = self.frame(depth)?.method;
            let name = method.name()?;
            let class = SET_UP.iter().find(|(_, listed)| *listed == name).map(|(class, _)| *class);
            if info.is_initialiser || class.is_some() && class == Some(&method.class(self.stack.env)?.internal_name()?)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Notes a change to the system properties that is going ahead, if it is supervised code's.
    pub fn note_change(self, setting: Setting) -> Result<()> {
        if self.making_sandbox()?.is_some() && !self.is_jdks_own_setting()? {
            self.attribution.set_properties.add(setting);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_property_is_suspect_unless_all_changes_are_known() {
        let property = |name: &str| Setting::Property(name.to_owned());
        let after = |changes: Vec<Setting>| {
            let set = SetProperties::default();
            set.begin();
            changes.into_iter().for_each(|change| set.add(change));
            ["a", "b"].map(|name| set.may_hold(name))
        };
        assert!(SetProperties::default().may_hold("a"));
        assert_eq!(after(vec![property("a")]), [true, false]);
        assert_eq!(after(vec![Setting::Other("setProperties".to_owned()), property("a")]), [true, true]);
        assert_eq!(after((0..=MOST_NAMES).map(|number| property(&number.to_string())).collect()), [true, true]);
    }
}
