//! What the whole JVM shares.

use crate::{Ground, Verdict};

/// The `jvm-settings` section.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct JvmSettings {
    /// The system properties that may be set and cleared. A trailing `*` is any rest.
    pub properties: Vec<String>,
    /// Whether a test may change what the JUnit extension puts back after it.
    pub has_put_back: bool,
}

/// Something that is about to change for the whole JVM.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Setting {
    /// The system property of this name.
    Property(String),
    /// What the method of this `class.method` sets.
    Other(String),
    /// Anything that is put back after the test which changes it.
    PutBack,
}

impl JvmSettings {
    pub(crate) fn decide(&self, setting: &Setting) -> Verdict<'_> {
        if *setting == Setting::PutBack && self.has_put_back {
            return Verdict::Allow(Ground::Always("it is put back after the test"));
        }
        let is_match = |rule: &&String| match setting {
            Setting::Property(name) => rule.strip_suffix('*').map_or(name == *rule, |start| name.starts_with(start)),
            Setting::Other(_) | Setting::PutBack => false,
        };
        let rule = self.properties.iter().find(is_match);
        rule.map_or(Verdict::unmatched(!self.properties.is_empty()), |rule| Verdict::Allow(Ground::Rule(rule)))
    }
}
