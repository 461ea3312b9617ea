//! Zip files and jars. The JDK shares those that are open already, so no gate sees a second reader.

use ares_jvm::{Field, Getter, jdk};
use ares_policy::rules::files::Operation::Read;

use super::check;
use crate::attribution::{KnownMethod, outer_path};
use crate::guards::{Call, Hook, patch};
use crate::hooks::{Outcome, Stop};
use crate::watch::Condition::LoggingLibrary;
use crate::watch::Topic::Files;

const MODULE_READER: &str = "jdk/internal/module/ModuleReferences$JarModuleReader";

pub const HOOKS: &[Hook] = &[
    patch(Files, "java/util/zip/ZipFile$Source", "get(Ljava/io/File;", open_zip),
    patch(Files, "sun/net/www/protocol/jar/JarURLConnection", "connect()", open_jar_url),
    patch(Files, MODULE_READER, "implOpen(", open_in_module),
];

static MODULE_JAR: Field = Field::new(MODULE_READER, "jf");
static ZIP_NAME: Getter = Getter::new("java/util/zip/ZipFile", c"getName", c"()Ljava/lang/String;");
static JAR_URL: Field = Field::new("java/net/JarURLConnection", "jarFileURL");

/// The `File` is a copy that `ZipFile` has made for itself.
fn open_zip(call: &Call<'_>) -> Outcome {
    // `open_jar_url` has judged a jar that is opened for a URL.
    if !call.may_be_supervised()? || call.callers().is_within(KnownMethod::JarConnection)? {
        return Ok(());
    }
    check(call, Read, jdk::path_of(&call.object(0)?)?)
}

fn open_jar_url(call: &Call<'_>) -> Outcome {
    if !call.agent.watch.holds(LoggingLibrary) && !call.may_be_supervised()? {
        return Ok(());
    }
    // A jar from elsewhere is fetched by calls that are guarded themselves.
    outer_path(&JAR_URL.require(&call.this()?)?, &call.agent.site)?.map_or(Ok(()), |jar| check(call, Read, jar))
}

fn open_in_module(call: &Call<'_>) -> Outcome {
    // Each class of a module comes this way. The walk ends at its loader, with no argument read.
    if call.callers().making_sandbox()?.is_none() {
        return Ok(());
    }
    let jar = ZIP_NAME.get(&MODULE_JAR.require(&call.this()?)?)?.ok_or(Stop::Unreadable)?;
    check(call, Read, jar.os_string()?.into())
}
