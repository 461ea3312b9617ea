//! Changing what the whole JVM shares.

pub mod logging;
pub mod properties;
mod put_back;
pub mod security;

use ares_policy::Request;
use ares_policy::rules::jvm_settings::Setting;

use self::put_back::Kind;
use super::{Call, Hook, patch};
use crate::hooks::Outcome;
use crate::watch::Topic::{JvmSettings, Ownership};

const THREAD_BEAN: &str = "sun/management/ThreadImpl";

/// A method that changes a setting if `run` says so.
const fn hook(class: &'static str, method: &'static str, run: fn(&Call<'_>) -> Outcome) -> Hook {
    patch(JvmSettings, class, method, run)
}

/// A method that always does.
const fn setter(class: &'static str, method: &'static str) -> Hook {
    hook(class, method, change)
}

/// A method that changes what the JUnit extension puts back, and so matters under any policy.
const fn put_back(class: &'static str, method: &'static str, run: fn(&Call<'_>) -> Outcome) -> Hook {
    patch(Ownership, class, method, run)
}

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    put_back("java/lang/System", "setIn|setOut|setErr(", |call| change_of(call, Kind::Streams)),
    put_back("java/lang/Thread", "setDefaultUncaughtExceptionHandler(", |call| change_of(call, Kind::UncaughtExceptions)),
    setter("sun/misc/Signal", "handle("),
    setter("java/io/ObjectInputFilter$Config", "setSerialFilter|setSerialFilterFactory("),

    // The overload without a category begins by calling this one.
    put_back("java/util/Locale", "setDefault(Ljava/util/Locale$Category;", |call| change_of(call, Kind::Locale)),
    put_back("java/util/TimeZone", "setDefault(", |call| change_of(call, Kind::TimeZone)),
    setter("java/time/zone/ZoneRulesProvider", "registerProvider("),

    put_back("java/net/Authenticator", "setDefault(", |call| change_of(call, Kind::Network)),
    put_back("java/net/CookieHandler", "setDefault(", |call| change_of(call, Kind::Network)),
    put_back("java/net/ProxySelector", "setDefault(", |call| change_of(call, Kind::Network)),
    put_back("java/net/ResponseCache", "setDefault(", |call| change_of(call, Kind::Network)),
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

/// The hooked method as a whole.
fn setting(call: &Call<'_>) -> ares_jvm::Result<Setting> {
    let method = call.method()?;
    Ok(Setting::Other(format!("{}.{}", method.class(call.env)?.name()?, method.name()?)))
}

fn change(call: &Call<'_>) -> Outcome {
    if call.callers().is_jdks_own_setting()? { Ok(()) } else { call.check(&Request::Setting(setting(call)?)) }
}

fn change_of(call: &Call<'_>, kind: Kind) -> Outcome {
    put_back::change(call, kind, Some(setting(call)?))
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
