//! Changing what all loggers of `java.util.logging` share: its configuration, the root logger and its handlers.

use ares_jvm::{Env, Field, Object, Result};

use super::{Kind, change, change_of, hook, put_back, setter, setting};
use crate::guards::{Call, Hook};
use crate::hooks::Outcome;

const MANAGER: &str = "java/util/logging/LogManager";
const LOGGER: &str = "java/util/logging/Logger";
const HANDLER: &str = "java/util/logging/Handler";

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    put_back(MANAGER, "reset()", |call| change_of(call, Kind::Logging)),
    setter(MANAGER, "readConfiguration|updateConfiguration("),
    put_back(LOGGER, "addHandler|removeHandler|setLevel|setFilter|setUseParentHandlers(", |call| announce(call, is_root)),
    put_back(HANDLER, "setLevel|setFilter|setFormatter(", |call| announce(call, is_roots_handler)),
    hook(LOGGER, "setParent|setResourceBundle(", |call| change_if(call, is_root)),
    hook(HANDLER, "setEncoding|setErrorManager(", |call| change_if(call, is_roots_handler)),
    hook("java/util/logging/StreamHandler", "close()", |call| change_if(call, is_roots_handler)),
    hook("java/util/logging/MemoryHandler", "close|setPushLevel(", |call| change_if(call, is_roots_handler)),
];

static ROOT: Field = Field::new(MANAGER, "rootLogger");
static CONFIG: Field = Field::new(LOGGER, "config");
static HANDLERS: Field = Field::new("java/util/logging/Logger$ConfigurationData", "handlers");
static ELEMENTS: Field = Field::new("java/util/concurrent/CopyOnWriteArrayList", "array");

fn root_logger(env: Env<'_>) -> Result<Option<Object<'_>>> {
    let manager = env.find_boot_class(MANAGER)?.static_field("manager", "Ljava/util/logging/LogManager;")?;
    manager.map_or(Ok(None), |manager| ROOT.get(&manager))
}

type IsShared = fn(&Object<'_>) -> Result<bool>;

fn is_root(logger: &Object<'_>) -> Result<bool> {
    Ok(logger.class()?.internal_name()? == "java/util/logging/LogManager$RootLogger")
}

fn is_roots_handler(this: &Object<'_>) -> Result<bool> {
    let Some(root) = root_logger(this.env())? else { return Ok(false) };
    for handler in ELEMENTS.require(&HANDLERS.require(&CONFIG.require(&root)?)?)?.elements()? {
        if handler?.is_some_and(|handler| handler.is_same(this)) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn change_if(call: &Call<'_>, is_shared: IsShared) -> Outcome {
    if is_shared(&call.this()?)? { change(call) } else { Ok(()) }
}

/// The extension puts back the global logger too, which no policy guards.
fn announce(call: &Call<'_>, is_shared: IsShared) -> Outcome {
    put_back::change(call, Kind::Logging, is_shared(&call.this()?)?.then(|| setting(call)).transpose()?)
}
