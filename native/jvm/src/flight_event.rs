//! A type of Flight Recorder event whose fields are texts. Its class is generated, so it needs no jar.

use std::hash::{BuildHasher, RandomState};

use super::class_file::{ClassFile, Value};
use super::{Env, Error, Global, Object, Result, jdk};

const TEXT: &str = "Ljava/lang/String;";
const LABEL: &str = "Ljdk/jfr/Label;";

/// What a recording says about a type of event.
pub struct EventType<const N: usize> {
    pub name: &'static str,
    pub label: &'static str,
    pub description: &'static str,
    pub category: &'static str,
    /// The name and the label of each.
    pub fields: [(&'static str, &'static str); N],
}

pub struct FlightEvent<const N: usize> {
    class: Global,
    kind: &'static EventType<N>,
}

impl<const N: usize> FlightEvent<N> {
    /// Defines the class, and registers it with the Flight Recorder. That loads much of `jdk.jfr`.
    pub fn define(env: Env<'_>, kind: &'static EventType<N>) -> Result<Self> {
        const PRIVATE: u16 = 0x2;
        let name = format!("java/ares/Event{:08x}", RandomState::new().hash_one("name") as u32);
        let fields = kind.fields.map(|(name, label)| (PRIVATE, name, TEXT, vec![(LABEL, Value::Text(label))]));
        let mut file = ClassFile::with_fields(&name, "jdk/jfr/Event", &fields)?;
        file.annotate_class(&[
            ("Ljdk/jfr/Name;", Value::Text(kind.name)),
            (LABEL, Value::Text(kind.label)),
            ("Ljdk/jfr/Description;", Value::Text(kind.description)),
            ("Ljdk/jfr/Category;", Value::Texts(kind.category)),
        ])?;
        let class = env.define_boot_class(&name, &file)?;
        // The JVM has given the class an initialiser that registers it.
        env.find_boot_class(&name)?;
        Ok(Self { class: class.keep()?, kind })
    }

    /// Writes an event with the current thread's stack, if a recording wants it. Only then is `values` called.
    pub fn commit(&self, env: Env<'_>, values: impl FnOnce() -> [String; N]) -> Result<()> {
        let class = self.class.get(env).into_class()?;
        let raw = env.with(|env| env.new_object(class.as_jni_class(), "()V", &[]))?.into_raw();
        // SAFETY: `NewObject` returned a new local reference.
        let event = unsafe { Object::owned(env, raw) }.ok_or(Error::Unexpected)?;
        if !env.with(|env| env.call_method(event.as_jni(), "isEnabled", "()Z", &[])?.z())? {
            return Ok(());
        }
        for ((field, _), value) in self.kind.fields.iter().zip(values()) {
            let text = jdk::new_string(env, &value)?;
            env.with(|env| env.set_field(event.as_jni(), field, TEXT, (&text.as_jni()).into()))?;
        }
        env.with(|env| env.call_method(event.as_jni(), "commit", "()V", &[])).map(drop)
    }
}
