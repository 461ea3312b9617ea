//! Read-only MBeans whose attributes are numbers that the agent gives.

use super::jdk::{local, new_string};
use super::{ClassFile, Env, Error, Global, Interceptor, Object, Result};

const GETTER: &str = "()J";

pub struct BeanClass(Global);

impl BeanClass {
    /// Defines it under that internal name. `getter` gives what answers for the attribute with each index.
    pub fn define<I: Interceptor + 'static>(
        env: Env<'_>,
        name: &str,
        attributes: &[&str],
        getter: impl Fn(usize) -> I,
    ) -> Result<Self> {
        let interface = format!("{name}MBean");
        let methods: Vec<_> = attributes.iter().map(|attribute| format!("get{attribute}")).collect();
        env.define_boot_class(&interface, &ClassFile::interface(&interface, &methods, GETTER)?)?;
        let class = env.define_boot_class(name, &ClassFile::implementing(name, &interface, &methods, GETTER)?)?;
        super::jdk::link(&class)?;
        for method in class.methods()? {
            let name = method.name()?;
            method.implement(env, getter(methods.iter().position(|it| *it == name).ok_or(Error::Unexpected)?))?;
        }
        class.keep().map(Self)
    }

    pub fn new_bean<'e>(&self, env: Env<'e>) -> Result<Object<'e>> {
        let class = self.0.get(env).into_class()?;
        local(env, |env| env.alloc_object(class.as_jni_class()))?.ok_or(Error::Unexpected)
    }

    /// Gives an `MBeanServer` the bean that `make` gives, unless it has one of that name.
    pub fn register<'e>(server: &Object<'e>, name: &str, make: impl FnOnce() -> Result<Object<'e>>) -> Result<()> {
        const HAS: &str = "(Ljavax/management/ObjectName;)Z";
        const ADD: &str = "(Ljava/lang/Object;Ljavax/management/ObjectName;)Ljavax/management/ObjectInstance;";
        let env = server.env();
        let (class, text) = (env.find_boot_class("javax/management/ObjectName")?, new_string(env, name)?);
        let name =
            local(env, |env| env.new_object(class.as_jni_class(), "(Ljava/lang/String;)V", &[(&text.as_jni()).into()]));
        let name = name?.ok_or(Error::Unexpected)?;
        if env.with(|env| env.call_method(server.as_jni(), "isRegistered", HAS, &[(&name.as_jni()).into()])?.z())? {
            return Ok(());
        }
        let bean = make()?;
        let arguments = [bean.as_jni(), name.as_jni()];
        local(env, |env| {
            env.call_method(server.as_jni(), "registerMBean", ADD, &arguments.each_ref().map(Into::into))?.l()
        })
        .map(drop)
    }
}
