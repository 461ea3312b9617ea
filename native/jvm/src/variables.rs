//! The JDK's maps of environment variables.

use super::jdk::{local, to_array};
use super::{Env, Error, Field, Getter, Object, Result};

const ENVIRONMENT: &str = "java/lang/ProcessEnvironment";
const MAP: &str = "Ljava/util/Map;";

static INNER: Field = Field::new("java/lang/ProcessEnvironment$StringEnvironment", "m");
static TEXT: Field = Field::new("java/lang/ProcessEnvironment$ExternalData", "str");
static ENTRIES: Getter = Getter::new("java/util/HashMap", c"entrySet", c"()Ljava/util/Set;");
static KEY: Field = Field::new("java/util/HashMap$Node", "key");
static VALUE: Field = Field::new("java/util/HashMap$Node", "value");

/// The `HashMap` behind such a map.
pub struct Variables<'e>(Object<'e>);

impl<'e> Variables<'e> {
    /// Those that the JVM was started with.
    pub fn of_jvm(env: Env<'e>) -> Result<Self> {
        let all = env.find_boot_class(ENVIRONMENT)?.static_field("theEnvironment", "Ljava/util/HashMap;")?;
        all.map(Self).ok_or(Error::Unexpected)
    }

    /// Those of a `ProcessBuilder`'s map.
    pub fn of(map: &Object<'e>) -> Result<Self> {
        INNER.require(map).map(Self)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.0.is_same(&other.0)
    }

    /// A new map for a `ProcessBuilder`, without those of the JVM's own variables for which `is_hidden` holds.
    /// One that was put in since stays, even if it has the same value.
    pub fn without(&self, is_hidden: impl Fn(&str) -> bool) -> Result<Object<'e>> {
        let (env, inherited) = (self.0.env(), Self::of_jvm(self.0.env())?);
        let copy = call_static(env, ENVIRONMENT, "emptyEnvironment", "(I)Ljava/util/Map;", 16.into())?;
        let kept = Self::of(&copy)?;
        for entry in to_array(&ENTRIES.get(&self.0)?.ok_or(Error::Unexpected)?)?.elements()? {
            let entry = entry?.ok_or(Error::Unexpected)?;
            let (name, value) = (KEY.require(&entry)?, VALUE.require(&entry)?);
            let is_inherited = || Ok(self.is_same(&inherited) || inherited.has(&name, &value)?);
            if !(is_hidden(&TEXT.require(&name)?.text()?) && is_inherited()?) {
                kept.put(&name, &value)?;
            }
        }
        Ok(copy)
    }

    /// Whether it has that very string under the name.
    fn has(&self, name: &Object<'_>, value: &Object<'_>) -> Result<bool> {
        let own = local(self.0.env(), |env| {
            let descriptor = "(Ljava/lang/Object;)Ljava/lang/Object;";
            env.call_method(self.0.as_jni(), "get", descriptor, &[(&name.as_jni()).into()])?.l()
        });
        own?.map_or(Ok(false), |own| Ok(TEXT.require(&own)?.is_same(&TEXT.require(value)?)))
    }

    fn put(&self, name: &Object<'_>, value: &Object<'_>) -> Result<()> {
        let descriptor = "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;";
        let (name, value) = (name.as_jni(), value.as_jni());
        local(self.0.env(), |env| {
            env.call_method(self.0.as_jni(), "put", descriptor, &[(&name).into(), (&value).into()])?.l()
        })
        .map(drop)
    }
}

/// A view of a `ProcessBuilder`'s map that cannot be changed.
pub fn unmodifiable<'e>(map: &Object<'e>) -> Result<Object<'e>> {
    Variables::of(map)?;
    let descriptor = format!("({MAP}){MAP}");
    call_static(map.env(), "java/util/Collections", "unmodifiableMap", &descriptor, (&map.as_jni()).into())
}

/// A `ProcessBuilder`'s map as the kernel gets it: C strings, end to end. `count` is an `int[]` for their number.
pub fn block<'e>(map: &Object<'e>, count: &Object<'_>) -> Result<Object<'e>> {
    Variables::of(map).and(count.ints())?;
    let block = local(map.env(), |env| {
        env.call_method(map.as_jni(), "toEnvironmentBlock", "([I)[B", &[(&count.as_jni()).into()])?.l()
    });
    block?.ok_or(Error::Unexpected)
}

fn call_static<'e>(
    env: Env<'e>,
    class: &str,
    name: &str,
    descriptor: &str,
    argument: jni::objects::JValue<'_, '_>,
) -> Result<Object<'e>> {
    let class = env.find_boot_class(class)?;
    local(env, |env| env.call_static_method(class.as_jni_class(), name, descriptor, &[argument])?.l())?
        .ok_or(Error::Unexpected)
}
