//! Puts functions behind the native methods of `java-shim`, and keeps supervised code from calling them.

use ares_jvm::{Answer, Class, Error, Interceptor, NativeCall, Stack};

use super::Api;
use crate::enforce::Refusal;

pub type Reply = Result<Answer, Mistake>;
pub type Body = fn(&Api, &NativeCall<'_>) -> Reply;

/// The natives of one class.
pub struct Natives {
    /// What a refusal says that supervised code has tried to use.
    pub name: &'static str,
    /// Each by its name and descriptor.
    pub bodies: &'static [(&'static str, Body)],
    /// The names of those that supervised code may reach.
    pub for_anybody: &'static [&'static str],
}

/// Why a native method fails.
pub enum Mistake {
    Callers(String),
    /// It may not be called from where it is.
    Refused,
    Ours(Error),
}

impl From<Error> for Mistake {
    fn from(error: Error) -> Self {
        Self::Ours(error)
    }
}

struct Native {
    api: &'static Api,
    name: &'static str,
    body: Body,
    is_for_anybody: bool,
}

impl Interceptor for Native {
    fn is_active(&self) -> bool {
        true
    }

    fn admits(&self, call: &NativeCall<'_>) -> bool {
        let (context, env) = (self.api.context, call.env());
        let stack = Stack::new(env);
        stack.expect_whole_walk();
        let may_call = self.is_for_anybody || context.attribution.callers(&stack).suspect() == Ok(None);
        let reply = if may_call { (self.body)(self.api, call) } else { Err(Mistake::Refused) };
        match reply.and_then(|answer| Ok(call.answer(answer)?)) {
            Ok(()) => return true,
            Err(Mistake::Callers(message)) => env.throw("java/lang/IllegalArgumentException", &message),
            Err(Mistake::Refused) => drop(context.enforcer.refuse(&stack, &Refusal::Api(self.name))),
            Err(Mistake::Ours(error)) => env.throw("java/lang/IllegalStateException", &format!("ares: {error}")),
        }
        false
    }
}

impl Natives {
    /// Binds those that the class has.
    pub fn bind(&self, api: &'static Api, class: &Class<'_>) -> ares_jvm::Result<()> {
        for method in class.methods()? {
            let name = method.name()?;
            let signature = format!("{name}{}", method.descriptor()?.0);
            if let Some(&(_, body)) = self.bodies.iter().find(|(listed, _)| *listed == signature) {
                let is_for_anybody = self.for_anybody.contains(&name.as_str());
                method.implement(class.env(), Native { api, name: self.name, body, is_for_anybody })?;
            }
        }
        Ok(())
    }
}
