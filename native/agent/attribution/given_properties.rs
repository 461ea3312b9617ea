//! The system properties that the JVM was given, and who reads one as a setting of its own.

use std::collections::HashMap;
use std::sync::Arc;

use ares_jvm::properties::Properties;
use ares_jvm::{Env, Result, literals_in};
use ares_policy::rules::environment::is_standard_property;

use super::{Attribution, Callers, Changes, KnownMethod, walk};
use crate::sync::lock;

/// The JDK's classes that only pass on what their caller asks for. A trailing `/` is a whole package.
#[rustfmt::skip]
const RELAYS: &[&str] = &[
    "java/lang/System", "java/lang/Boolean", "java/lang/Integer", "java/lang/Long", "java/awt/Color", "java/awt/Font",
    "sun/management/RuntimeImpl", "sun/security/util/PropertyExpander", "java/lang/invoke/", "jdk/internal/reflect/",
];

/// It reads whichever property an XPath expression names.
const DEPUTY: &str = "com/sun/org/apache/xpath/internal/functions/FuncSystemProperty";

/// A literal that is shorter than this is no library's prefix for its settings.
const SHORTEST_PREFIX: usize = 4;

pub(super) type Given = HashMap<String, String>;

impl Attribution {
    /// Counts the properties that are set now as given, but for the JDK's standard ones.
    pub fn note_given_properties(&self, env: Env<'_>) -> Result<()> {
        let mut given = Given::clone(&self.given_properties.load());
        given.extend(Properties::of_system(env)?.read()?.into_iter().filter(|(name, _)| !is_standard_property(name)));
        self.given_properties.store(Arc::new(given));
        Ok(())
    }

    pub fn given_properties(&self) -> Arc<Given> {
        self.given_properties.load_full()
    }

    /// Whether the JVM was given that value. It is no secret from code that has set it itself.
    pub fn is_given(&self, name: &str, value: impl FnOnce() -> Result<String>) -> bool {
        let Some(given) = self.given_properties.load().get(name).cloned() else { return false };
        let is_set = |changes: &Changes| matches!(changes, Changes::Known(all) if all.contains(&(name.to_owned(), given.clone())));
        value().is_ok_and(|value| value == given) && !is_set(&lock(&self.changed_properties))
    }
}

impl Callers<'_, '_> {
    /// Whether the JDK reads properties for itself, and not to hand them to its caller.
    pub fn is_jdk_reading(self) -> Result<bool> {
        let mut is_its_own = None;
        for (depth, info) in self.jdk_frames()?.into_iter().enumerate() {
            let class = self.frame(depth)?.method.class(self.stack.env)?.internal_name()?;
            if class == DEPUTY {
                return Ok(false);
            }
            if !RELAYS.iter().any(|it| class == *it || (it.ends_with('/') && class.starts_with(it))) {
                is_its_own.get_or_insert(!matches!(
                    info.known(),
                    Some(KnownMethod::Invocation | KnownMethod::Adapter(_) | KnownMethod::Proxy)
                ));
            }
        }
        Ok(is_its_own.unwrap_or(false))
    }

    /// The test for the names of the settings of those libraries that lie between the call and supervised code. A library's
    /// code spells out the name of its own setting, or the prefix of all. It does not spell out what its caller asks for.
    pub fn library_settings(self) -> Result<impl Fn(&str) -> bool + use<>> {
        let mut literals = Vec::new();
        for depth in walk::trusted_frames(&self)? {
            literals.extend(literals_in(&self.frame(depth)?.method.class(self.stack.env)?.constant_pool()?)?);
        }
        let is_prefix = |text: &str| text.len() >= SHORTEST_PREFIX && text.ends_with('.');
        Ok(move |name: &str| literals.iter().any(|it| name == it || (is_prefix(it) && name.starts_with(it.as_str()))))
    }
}
