//! Zip files and jars. The JDK shares those that are open already, so no gate sees a second reader.

use ares_policy::rules::files::Operation::Read;

use super::{check, path_of};
use crate::attribution::{self, Landmark, jdk_frames, logging, may_be_supervised, places};
use crate::hooks::{Call, Hook, Outcome, Stop, breakpoint};
use crate::jvmti::{Field, Getter};
use crate::state::Topic::Files;

const MODULE_READER: &str = "jdk/internal/module/ModuleReferences$JarModuleReader";

pub const HOOKS: &[Hook] = &[
    breakpoint(Files, "java/util/zip/ZipFile$Source", "get(Ljava/io/File;", open_zip),
    breakpoint(Files, "sun/net/www/protocol/jar/JarURLConnection", "connect()", open_jar_url),
    breakpoint(Files, MODULE_READER, "implOpen(", open_in_module),
];

static MODULE_JAR: Field = Field::new(MODULE_READER, "jf");
static ZIP_NAME: Getter = Getter::new("java/util/zip/ZipFile", c"getName", c"()Ljava/lang/String;");
static JAR_URL: Field = Field::new("java/net/JarURLConnection", "jarFileURL");

/// The `File` is a copy that `ZipFile` has made for itself.
fn open_zip(call: &Call<'_>) -> Outcome {
    let is_judged_by_url = || {
        jdk_frames(&call.stack).map(|it| it.iter().any(|(_, role)| role.landmark() == Some(Landmark::JarConnection)))
    };
    if !may_be_supervised(&call.stack)? || is_judged_by_url()? {
        return Ok(());
    }
    check(call, Read, path_of(&call.object(0)?)?)
}

fn open_jar_url(call: &Call<'_>) -> Outcome {
    if !logging::has_library() && !may_be_supervised(&call.stack)? {
        return Ok(());
    }
    // A jar from elsewhere is fetched by calls that are guarded themselves.
    places::spelled_path(&JAR_URL.require(&call.this()?)?)?.map_or(Ok(()), |jar| check(call, Read, jar))
}

fn open_in_module(call: &Call<'_>) -> Outcome {
    // Each class of a module comes this way. The walk ends at its loader, with no argument read.
    if attribution::maker(&call.stack)?.is_none() {
        return Ok(());
    }
    let jar = ZIP_NAME.get(&MODULE_JAR.require(&call.this()?)?)?.ok_or(Stop::Unreadable)?;
    check(call, Read, jar.os_string()?.into())
}
