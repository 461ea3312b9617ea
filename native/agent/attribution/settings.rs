//! Who changes a setting of the JVM: the JDK for itself, or supervised code.

use ares_jvm::Result;

use super::{Callers, Changes, KnownMethod};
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

impl Callers<'_, '_> {
    /// Whether the JDK or a known library makes the call for itself, with nobody else's code and no reflection in between.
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
        Ok(self.at(self.jdk_frames()?.len())?.is_some_and(|caller| caller.is(KnownMethod::OwnSetting)))
    }

    /// Notes changes to the system properties that are going ahead, if they are supervised code's.
    pub fn note_changes(self, changes: Changes) -> Result<()> {
        if self.making_sandbox()?.is_some() && !self.is_jdks_own_setting()? {
            lock(&self.attribution.changed_properties).add(changes);
        }
        Ok(())
    }
}
