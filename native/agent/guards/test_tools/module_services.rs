//! Keeps the services that a supervised module `provides` away from the test tools.

use ares_jvm::{Field, jdk};

use super::resources::is_hidden_service;
use crate::guards::{Call, Hook, patch};
use crate::hooks::Outcome;
use crate::watch::Condition::ModulesUnderTest;
use crate::watch::Topic::Always;

const CATALOG: &str = "jdk/internal/module/ServicesCatalog";
const PROVIDER: &str = "jdk/internal/module/ServicesCatalog$ServiceProvider";

/// A `ServiceLoader` asks this of each class loader and layer.
pub const HOOKS: &[Hook] = &[patch(Always, CATALOG, "findServices(Ljava/lang/String;", hide).only_if(ModulesUnderTest)];

static BY_SERVICE: Field = Field::new(CATALOG, "map");
static MODULE: Field = Field::new(PROVIDER, "module");
static CLASS_NAME: Field = Field::new(PROVIDER, "providerName");

fn hide(call: &Call<'_>) -> Outcome {
    let service = call.object(0)?;
    let Some(providers) = jdk::value_in(&BY_SERVICE.require(&call.this()?)?, &service)? else { return Ok(()) };
    if !is_hidden_service(call, &service.text()?)? {
        return Ok(());
    }
    for provider in jdk::to_array(&providers)?.elements()? {
        let Some(provider) = provider? else { continue };
        let class = jdk::class_in_module(&MODULE.require(&provider)?, &CLASS_NAME.require(&provider)?);
        // One that cannot be loaded would make the tool give up.
        if !class.and_then(|class| call.author(&class)).is_ok_and(|author| !author.is_supervised()) {
            jdk::remove_from(&providers, &provider)?;
        }
    }
    Ok(())
}
