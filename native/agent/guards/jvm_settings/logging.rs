//! Changing what all loggers of `java.util.logging` share: its configuration, the root logger and its handlers.

use ares_jvm::{Env, Field, Object, Result};

use super::{change, hook, setter};
use crate::guards::{Call, Hook};
use crate::hooks::Outcome;

const MANAGER: &str = "java/util/logging/LogManager";
const LOGGER: &str = "java/util/logging/Logger";

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    setter(MANAGER, "reset|readConfiguration|updateConfiguration("),
    hook(LOGGER, "addHandler|removeHandler|setLevel|setFilter(", change_logger),
    hook(LOGGER, "setParent|setResourceBundle|setUseParentHandlers(", change_logger),
    hook("java/util/logging/Handler", "setLevel|setFilter|setFormatter|setEncoding|setErrorManager(", change_handler),
    hook("java/util/logging/StreamHandler", "close()", change_handler),
    hook("java/util/logging/MemoryHandler", "close|setPushLevel(", change_handler),
];

static ROOT: Field = Field::new(MANAGER, "rootLogger");
static CONFIG: Field = Field::new(LOGGER, "config");
static HANDLERS: Field = Field::new("java/util/logging/Logger$ConfigurationData", "handlers");
static ELEMENTS: Field = Field::new("java/util/concurrent/CopyOnWriteArrayList", "array");

fn root_logger(env: Env<'_>) -> Result<Option<Object<'_>>> {
    let manager = env.find_boot_class(MANAGER)?.static_field("manager", "Ljava/util/logging/LogManager;")?;
    manager.map_or(Ok(None), |manager| ROOT.get(&manager))
}

fn change_logger(call: &Call<'_>) -> Outcome {
    let is_root = call.this()?.class()?.internal_name()? == "java/util/logging/LogManager$RootLogger";
    if is_root { change(call) } else { Ok(()) }
}

fn change_handler(call: &Call<'_>) -> Outcome {
    let (Some(root), this) = (root_logger(call.env)?, call.this()?) else { return Ok(()) };
    for handler in ELEMENTS.require(&HANDLERS.require(&CONFIG.require(&root)?)?)?.elements()? {
        if handler?.is_some_and(|handler| handler.is_same(&this)) {
            return change(call);
        }
    }
    Ok(())
}
