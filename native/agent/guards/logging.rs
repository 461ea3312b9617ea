//! Calls that name the host's logs, and those with which supervised code could choose a logging library's settings.

use ares_jvm::{Field, jdk};
use ares_policy::Request;
use ares_policy::rules::jvm_settings::Setting;

use super::owned_objects::own_instance;
use super::{Call, Hook, patch};
use crate::attribution::{LogName, Owned};
use crate::hooks::{Outcome, Stop};
use crate::watch::Topic::{Always, Ownership};

const FILE_APPENDER: &str = "ch/qos/logback/core/FileAppender";
const ROLLING_POLICY: &str = "ch/qos/logback/core/rolling/RollingPolicyBase";
const FILE_MANAGER: &str = "org/apache/logging/log4j/core/appender/FileManager";

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    patch(Ownership, "java/util/logging/LogManager", "readConfiguration|updateConfiguration(Ljava/io/InputStream;", configure),
    patch(Ownership, "java/net/URLStreamHandler", "<init>(", make_url_handler),

    patch(Always, "java/util/logging/FileHandler", "open(Ljava/io/File;", name_generations),

    patch(Ownership, FILE_APPENDER, "<init>(", own).in_library(),
    patch(Ownership, ROLLING_POLICY, "<init>(", own).in_library(),
    patch(Ownership, "ch/qos/logback/core/ContextBase", "<init>(", own).in_library(),
    patch(Ownership, "ch/qos/logback/core/rolling/helper/Compressor$CompressionRunnable", "<init>(", own).in_library(),
    patch(Ownership, "ch/qos/logback/core/rolling/helper/TimeBasedArchiveRemover$ArchiveRemoverRunnable", "<init>(", own).in_library(),
    patch(Ownership, FILE_APPENDER, "setFile(", redirect).in_library(),
    patch(Ownership, ROLLING_POLICY, "setFileNamePattern|setParent(", redirect).in_library(),
    patch(Ownership, "ch/qos/logback/core/rolling/RollingFileAppender", "setRollingPolicy|setTriggeringPolicy(", redirect).in_library(),
    patch(Ownership, "ch/qos/logback/core/rolling/TimeBasedRollingPolicy", "setTimeBasedFileNamingAndTriggeringPolicy(", redirect).in_library(),
    patch(Always, FILE_APPENDER, "setFile(Ljava/lang/String;", |call| name(call, 0, LogName::File)).in_library(),
    patch(Always, ROLLING_POLICY, "setFileNamePattern(Ljava/lang/String;", |call| name(call, 0, LogName::Pattern)).in_library(),

    patch(Ownership, FILE_MANAGER, "<init>(", own).in_library(),
    patch(Ownership, "org/apache/logging/log4j/core/appender/rolling/action/AbstractAction", "<init>(", own).in_library(),
    patch(Ownership, "org/apache/logging/log4j/core/appender/rolling/RollingFileManager", "setRolloverStrategy|setPatternProcessor|setTriggeringPolicy(", redirect).in_library(),
    patch(Always, FILE_MANAGER, "<init>(Lorg/apache/logging/log4j/core/LoggerContext;Ljava/lang/String;", |call| name(call, 1, LogName::File)).in_library(),
    patch(Always, "org/apache/logging/log4j/core/appender/rolling/PatternProcessor", "<init>(Ljava/lang/String;", |call| name(call, 0, LogName::Pattern)).in_library(),
];

static GENERATIONS: Field = Field::new("java/util/logging/FileHandler", "files");

fn configure(call: &Call<'_>) -> Outcome {
    call.attribution.note_logging_configurer(call.callers().making_sandbox()?);
    Ok(())
}

/// A URL's handler can make up settings, and can take back the property that named them before anybody looks.
fn make_url_handler(call: &Call<'_>) -> Outcome {
    let subclass = call.callers().at(1)?.ok_or(Stop::Unreadable)?;
    call.attribution.note_logging_configurer(subclass.author.sandbox());
    Ok(())
}

fn own(call: &Call<'_>) -> Outcome {
    own_instance(call, Owned::Adapter)
}

/// Where somebody else's appender writes is a setting of the whole JVM. It would go there at the host's next line.
fn redirect(call: &Call<'_>) -> Outcome {
    let Some(sandbox) = call.callers().making_sandbox()? else { return Ok(()) };
    if call.attribution.owners.of(&call.this()?)?.is_some_and(|owner| owner.sandbox == sandbox) {
        return Ok(());
    }
    let class = call.method()?.class(call.env)?.name()?;
    call.check(&Request::Setting(Setting::Other(format!("{class}.{}", call.method()?.name()?))))?;
    call.attribution.note_logging_configurer(Some(sandbox));
    Ok(())
}

fn name(call: &Call<'_>, index: usize, sort: LogName) -> Outcome {
    let Some(name) = call.optional(index)? else { return Ok(()) };
    Ok(call.callers().note_log_name(sort, &name.text()?)?)
}

fn name_generations(call: &Call<'_>) -> Outcome {
    for file in GENERATIONS.require(&call.this()?)?.elements()? {
        let path = jdk::path_of(&file?.ok_or(Stop::Unreadable)?)?;
        call.callers().note_log_name(LogName::File, &path.to_string_lossy())?;
    }
    Ok(())
}
