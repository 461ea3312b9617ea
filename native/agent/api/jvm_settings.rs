//! Tells the shim's `JvmSettings` who is about to change something that the whole JVM shares, so that it can put back what
//! supervised code changed.

use ares_jvm::jdk;

use crate::enforce::Refusal;
use crate::guards::{Call, Hook, patch};
use crate::hooks::Outcome;
use crate::runs::NO_RUN;
use crate::watch::Condition::SettingsKept;
use crate::watch::Topic::Ownership;

/// In the order of the shim's `Setting`.
#[derive(Clone, Copy)]
enum Setting {
    Streams,
    Properties,
    Locale,
    TimeZone,
    Logging,
    UncaughtExceptions,
    Network,
    Tls,
    SecurityProviders,
}

use Setting::*;

const fn setter(class: &'static str, method: &'static str, run: fn(&Call<'_>) -> Outcome) -> Hook {
    patch(Ownership, class, method, run).only_if(SettingsKept)
}

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    setter("java/lang/System", "setIn|setOut|setErr(", |call| tell(call, Streams)),
    // Whoever gets the properties may change them.
    setter("java/lang/System", "setProperty|clearProperty|setProperties|getProperties(", |call| tell(call, Properties)),
    setter("java/util/Locale", "setDefault(", |call| tell(call, Locale)),
    setter("java/util/TimeZone", "setDefault(", |call| tell(call, TimeZone)),
    setter("java/util/logging/Logger", "addHandler|removeHandler|setLevel|setFilter|setUseParentHandlers(", |call| tell(call, Logging)),
    setter("java/util/logging/Handler", "setLevel|setFormatter|setFilter(", |call| tell(call, Logging)),
    setter("java/lang/Thread", "setDefaultUncaughtExceptionHandler(", |call| tell(call, UncaughtExceptions)),
    setter("java/net/Authenticator", "setDefault(", |call| tell(call, Network)),
    setter("java/net/CookieHandler", "setDefault(", |call| tell(call, Network)),
    setter("java/net/ProxySelector", "setDefault(", |call| tell(call, Network)),
    setter("java/net/ResponseCache", "setDefault(", |call| tell(call, Network)),
    setter("javax/net/ssl/SSLContext", "setDefault(", |call| tell(call, Tls)),
    setter("javax/net/ssl/HttpsURLConnection", "setDefaultHostnameVerifier|setDefaultSSLSocketFactory(", |call| tell(call, Tls)),
    setter("java/security/Security", "insertProviderAt|removeProvider(", |call| tell(call, SecurityProviders)),
    setter("java/lang/System", "setSecurityManager(", refuse_security_manager).until(23),
];

fn tell(call: &Call<'_>, setting: Setting) -> Outcome {
    let callers = call.callers();
    let is_to_be_undone = callers.making_sandbox()?.is_some() && !callers.is_in_supervised_initialiser();
    let run = if is_to_be_undone { call.runs.account(call.env) } else { NO_RUN };
    if let Some(keeper) = call.runs.settings_keeper(call.env) {
        // If this fails, as on a full stack, the change stays. It is no reason to deny it.
        let _ = jdk::notify(&keeper, "changing", [setting as i32, run]);
    }
    Ok(())
}

/// It could refuse to be removed.
fn refuse_security_manager(call: &Call<'_>) -> Outcome {
    if call.callers().making_sandbox()?.is_none() || call.optional(0)?.is_none() || !call.agent.enforces() {
        return Ok(());
    }
    Err(call.enforcer.refuse(&call.stack, &Refusal::Api("a SecurityManager")))
}
