//! Puts a jar that the agent holds in its memory on a class path.

use super::jdk::{local, new_string};
use super::{Class, Error, Field, Object, Result, os};

static MODULE: Field = Field::new("java/lang/Class", "module");

/// Adds a jar of these bytes at the end of a `URLClassPath`.
pub fn append_jar(class_path: &Object<'_>, name: &str, bytes: &[u8]) -> Result<()> {
    class_path.class()?.extends("jdk/internal/loader/URLClassPath")?.then_some(()).ok_or(Error::Unexpected)?;
    let path = os::sealed_file::create(name, bytes).map_err(|_| Error::Missing("room for a file in memory"))?;
    let env = class_path.env();
    let (text, class) = (new_string(env, &format!("file:{path}"))?, env.find_boot_class("java/net/URL")?);
    let url =
        local(env, |env| env.new_object(class.as_jni_class(), "(Ljava/lang/String;)V", &[(&text.as_jni()).into()]));
    let url = url?.ok_or(Error::Unexpected)?;
    env.with(|env| env.call_method(class_path.as_jni(), "addURL", "(Ljava/net/URL;)V", &[(&url.as_jni()).into()]))
        .map(drop)
}

impl Class<'_> {
    /// Lets the code of its module use that of another class's.
    pub fn let_read(&self, other: &Class<'_>) -> Result<()> {
        let (own, others) = (MODULE.require(self)?, MODULE.require(other)?);
        // SAFETY: both references are modules.
        unsafe { jvmti!(AddModuleReads(own.raw(), others.raw())) }
    }
}
