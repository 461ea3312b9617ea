//! Changing the JVM's security providers, its defaults for TLS, and its policies.

use ares_jvm::{Env, Field, Object, Result};

use super::{Kind, change, change_of, hook, put_back, setter};
use crate::enforce::Refusal;
use crate::guards::{Call, Hook, patch};
use crate::hooks::Outcome;
use crate::watch::Topic::{JvmSettings, Ownership};

const PROVIDER: &str = "java/security/Provider";
const SSL_CONTEXT: &str = "javax/net/ssl/SSLContext";

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    put_back("java/security/Security", "insertProviderAt|removeProvider(", |call| change_of(call, Kind::SecurityProviders)),
    setter("java/security/Security", "setProperty("),
    hook(PROVIDER, "clear|load|put|putAll|putIfAbsent|remove|replace|replaceAll|merge(", change_provider),
    hook(PROVIDER, "compute|computeIfAbsent|computeIfPresent|putService|removeService(", change_provider),
    put_back(SSL_CONTEXT, "setDefault(", |call| change_of(call, Kind::Tls)),
    hook(SSL_CONTEXT, "init(", initialise_context),
    put_back("javax/net/ssl/HttpsURLConnection", "setDefaultHostnameVerifier|setDefaultSSLSocketFactory(", |call| change_of(call, Kind::Tls)),
    setter("javax/security/auth/login/Configuration", "setConfiguration("),
    setter("java/security/Policy", "setPolicy(").until(23),
    patch(Ownership, "java/lang/System", "setSecurityManager(", set_security_manager).until(23),
];

static CONFIGS: Field = Field::new("sun/security/jca/ProviderList", "configs");
static LOADED: Field = Field::new("sun/security/jca/ProviderConfig", "provider");

/// A provider that is not installed, such as one that is being made, is nobody else's concern.
fn change_provider(call: &Call<'_>) -> Outcome {
    if is_installed(call.env, &call.this()?)? { change(call) } else { Ok(()) }
}

fn is_installed(env: Env<'_>, provider: &Object<'_>) -> Result<bool> {
    let providers = env.find_boot_class("sun/security/jca/Providers")?;
    let Some(list) = providers.static_field("providerList", "Lsun/security/jca/ProviderList;")? else {
        return Ok(false);
    };
    for config in CONFIGS.require(&list)?.elements()? {
        if config?.map(|config| LOADED.get(&config)).transpose()?.flatten().is_some_and(|it| it.is_same(provider)) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A context that the host has made the default would take other trust managers from anybody.
fn initialise_context(call: &Call<'_>) -> Outcome {
    let default = call.method()?.class(call.env)?.static_field("defaultContext", "Ljavax/net/ssl/SSLContext;")?;
    let this = call.this()?;
    if default.is_some_and(|default| default.is_same(&this)) { change(call) } else { Ok(()) }
}

/// Under tests no rule allows one, since it could refuse to be removed.
fn set_security_manager(call: &Call<'_>) -> Outcome {
    let is_under_tests = call.runs.settings_keeper(call.env).is_some() && call.agent.enforces();
    if is_under_tests && call.callers().making_sandbox()?.is_some() && call.optional(0)?.is_some() {
        return Err(call.enforcer.refuse(&call.stack, &Refusal::Api("a SecurityManager")));
    }
    if call.is_watched(JvmSettings) { change(call) } else { Ok(()) }
}
