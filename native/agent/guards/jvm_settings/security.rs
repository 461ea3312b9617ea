//! Changing the JVM's security providers, its defaults for TLS, and its policies.

use ares_jvm::{Env, Field, Object, Result};

use super::{change, hook, setter};
use crate::guards::{Call, Hook};
use crate::hooks::Outcome;

const PROVIDER: &str = "java/security/Provider";
const SSL_CONTEXT: &str = "javax/net/ssl/SSLContext";

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    setter("java/security/Security", "insertProviderAt|removeProvider|setProperty("),
    hook(PROVIDER, "clear|load|put|putAll|putIfAbsent|remove|replace|replaceAll|merge(", change_provider),
    hook(PROVIDER, "compute|computeIfAbsent|computeIfPresent|putService|removeService(", change_provider),
    setter(SSL_CONTEXT, "setDefault("),
    hook(SSL_CONTEXT, "init(", initialise_context),
    setter("javax/net/ssl/HttpsURLConnection", "setDefaultHostnameVerifier|setDefaultSSLSocketFactory("),
    setter("javax/security/auth/login/Configuration", "setConfiguration("),
    setter("java/security/Policy", "setPolicy(").until(23),
    setter("java/lang/System", "setSecurityManager(").until(23),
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
