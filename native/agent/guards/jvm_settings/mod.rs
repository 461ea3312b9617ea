//! Changing what the whole JVM shares. No class is patched for this until some policy guards it.

pub mod logging;
pub mod properties;
pub mod security;

use ares_jvm::{Env, Result};
use ares_policy::rules::jvm_settings::Setting;
use ares_policy::{Policy, Request};

use super::{Call, Context, Hook, patch};
use crate::enforce::is_guarded;
use crate::hooks::Outcome;
use crate::watch::Condition::SettingsGuarded;
use crate::watch::Topic::JvmSettings;

const THREAD_BEAN: &str = "sun/management/ThreadImpl";

/// A method that changes a setting if `run` says so.
const fn hook(class: &'static str, method: &'static str, run: fn(&Call<'_>) -> Outcome) -> Hook {
    patch(JvmSettings, class, method, run).only_if(SettingsGuarded)
}

/// A method that always does.
const fn setter(class: &'static str, method: &'static str) -> Hook {
    hook(class, method, change)
}

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    setter("java/lang/System", "setIn|setOut|setErr("),
    setter("java/lang/Thread", "setDefaultUncaughtExceptionHandler("),
    setter("sun/misc/Signal", "handle("),
    setter("java/io/ObjectInputFilter$Config", "setSerialFilter|setSerialFilterFactory("),

    // The overload without a category begins by calling this one.
    setter("java/util/Locale", "setDefault(Ljava/util/Locale$Category;"),
    setter("java/util/TimeZone", "setDefault("),
    setter("java/time/zone/ZoneRulesProvider", "registerProvider("),

    setter("java/net/Authenticator", "setDefault("),
    setter("java/net/CookieHandler", "setDefault("),
    setter("java/net/ProxySelector", "setDefault("),
    setter("java/net/ResponseCache", "setDefault("),
    setter("java/net/URL", "setURLStreamHandlerFactory("),
    setter("java/net/URLConnection", "setContentHandlerFactory|setFileNameMap("),
    setter("java/net/HttpURLConnection", "setFollowRedirects("),
    setter("java/net/Socket", "setSocketImplFactory("),
    setter("java/net/ServerSocket", "setSocketFactory("),
    setter("java/net/DatagramSocket", "setDatagramSocketImplFactory("),

    setter("java/rmi/server/RMISocketFactory", "setSocketFactory|setFailureHandler("),
    setter("java/rmi/server/RemoteServer", "setLog("),
    setter("javax/naming/spi/NamingManager", "setInitialContextFactoryBuilder|setObjectFactoryBuilder("),
    setter("java/sql/DriverManager", "setLogWriter|setLogStream("),
    hook("java/sql/DriverManager", "deregisterDriver(", deregister_driver),
    setter("javax/sql/rowset/spi/SyncFactory", "setLogger|setJNDIContext("),

    setter("java/beans/Beans", "setDesignTime|setGuiAvailable("),
    setter("java/beans/Introspector", "setBeanInfoSearchPath("),
    setter("java/beans/PropertyEditorManager", "registerEditor|setEditorSearchPath("),

    setter("sun/management/ClassLoadingImpl", "setVerbose("),
    setter("sun/management/MemoryImpl", "setVerbose("),
    setter("sun/management/MemoryPoolImpl", "setUsageThreshold|setCollectionUsageThreshold("),
    hook(THREAD_BEAN, "setThreadCpuTimeEnabled|setThreadAllocatedMemoryEnabled(Z)", switch_measuring),
    hook(THREAD_BEAN, "setThreadContentionMonitoringEnabled(Z)", switch_measuring),
];

impl Context {
    /// Installs the hooks if one of `policies` needs them. That comes before the policy is in force.
    pub fn watch_settings<'p>(&self, env: Env<'_>, policies: impl IntoIterator<Item = &'p Policy>) -> Result<()> {
        if self.prepare_for_settings(env, policies)? { self.note(env, SettingsGuarded) } else { Ok(()) }
    }

    /// Says whether one of `policies` needs the hooks, and if so, makes what they rest on.
    pub fn prepare_for_settings<'p>(
        &self,
        env: Env<'_>,
        policies: impl IntoIterator<Item = &'p Policy>,
    ) -> Result<bool> {
        let is_needed = policies.into_iter().any(|policy| is_guarded(JvmSettings, policy));
        if is_needed {
            properties::watch_current(env)?;
        }
        Ok(is_needed)
    }
}

/// Judges the hooked method as a whole.
fn change(call: &Call<'_>) -> Outcome {
    let method = call.method()?;
    check(call, Setting::Other(format!("{}.{}", method.class(call.env)?.name()?, method.name()?)))
}

fn check(call: &Call<'_>, setting: Setting) -> Outcome {
    if call.callers().is_jdks_own_setting()? { Ok(()) } else { call.check(&Request::Setting(setting)) }
}

/// A plugin takes its own driver out before it is unloaded.
fn deregister_driver(call: &Call<'_>) -> Outcome {
    let Some(driver) = call.optional(0)? else { return Ok(()) };
    let owner = call.author(&driver.class()?)?.sandbox();
    if owner.is_some() && owner == call.callers().suspect()? { Ok(()) } else { change(call) }
}

/// Libraries for metrics turn on what they read. Only turning it off takes something from others.
fn switch_measuring(call: &Call<'_>) -> Outcome {
    if call.flag(0)? { Ok(()) } else { change(call) }
}
