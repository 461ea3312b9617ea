//! Puts functions behind the native methods of `java-shim`, and keeps supervised code from calling them.

use ares_jvm::{Answer, Class, Error, Interceptor, NativeCall, Stack};
use ares_policy::message::printable;

use super::Api;
use crate::enforce::Refusal;

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub type Reply = Result<Answer, Mistake>;
pub type Body = fn(&Api, &NativeCall<'_>) -> Reply;

/// The natives of one class.
pub struct Natives {
    /// What a refusal says that supervised code has tried to use.
    pub name: &'static str,
    /// The artifact that has the class.
    pub jar: &'static str,
    /// Each by its name and descriptor.
    pub bodies: &'static [(&'static str, Body)],
    /// The names of those that supervised code may reach by way of trusted code.
    pub for_anybody: &'static [&'static str],
}

/// Why a native method fails.
pub enum Mistake {
    Callers(String),
    /// It may not be called from where it is.
    Refused,
    /// The jar is of another release than the agent.
    OtherVersion(String),
    Ours(Error),
}

impl From<Error> for Mistake {
    fn from(error: Error) -> Self {
        Self::Ours(error)
    }
}

struct Native {
    api: &'static Api,
    natives: &'static Natives,
    /// None for a native of another release.
    body: Option<Body>,
    /// The depth of the frame that makes a call harmless if it is trusted, whatever is behind it. Reflection is the JDK's.
    vouching_frame: Option<u8>,
}

impl Interceptor for Native {
    fn is_active(&self) -> bool {
        true
    }

    fn admits(&self, call: &NativeCall<'_>) -> bool {
        let (context, env) = (self.api.context, call.env());
        let stack = Stack::new(env);
        let may_call =
            self.vouching_frame.is_some_and(|depth| context.attribution.callers(&stack).is_trusted_at(depth)) || {
                stack.expect_whole_walk();
                context.attribution.callers(&stack).suspect() == Ok(None)
            };
        let reply = match self.body {
            Some(body) if may_call => body(self.api, call),
            Some(_) => Err(Mistake::Refused),
            None => Err(Mistake::OtherVersion(self.natives.version_mismatch(None))),
        };
        match reply.and_then(|answer| Ok(if call.has_result() { Ok(()) } else { call.answer(answer) }?)) {
            Ok(()) => return true,
            Err(Mistake::Callers(message)) => env.throw("java/lang/IllegalArgumentException", &message),
            Err(Mistake::Refused) => drop(context.enforcer.refuse(&stack, &Refusal::Api(self.natives.name))),
            Err(Mistake::OtherVersion(message)) => env.throw("java/lang/IllegalStateException", &message),
            Err(Mistake::Ours(error)) => env.throw("java/lang/IllegalStateException", &format!("ares: {error}")),
        }
        false
    }
}

impl Natives {
    /// Binds every native that the class has. One that is not listed says that the versions differ.
    pub fn bind(&'static self, api: &'static Api, class: &Class<'_>) -> ares_jvm::Result<()> {
        for method in class.methods()? {
            if method.is_native()? {
                let name = method.name()?;
                let signature = format!("{name}{}", method.descriptor()?.0);
                let body = self.bodies.iter().find(|(listed, _)| *listed == signature).map(|&(_, body)| body);
                // `admit` speaks for the method that calls it.
                let depth = if name == "admit" { 2 } else { 1 };
                let vouching_frame = self.for_anybody.contains(&name.as_str()).then_some(depth);
                method.implement(class.env(), Native { api, natives: self, body, vouching_frame })?;
            }
        }
        Ok(())
    }

    /// The native that a jar calls first, with its version.
    pub fn check_version(&self, call: &NativeCall<'_>) -> Reply {
        let version = call.object(0)?.text()?;
        if version == VERSION {
            Ok(Answer::Nothing)
        } else {
            Err(Mistake::OtherVersion(self.version_mismatch(Some(&version))))
        }
    }

    /// A jar that does not tell its version is from before 0.3.0.
    pub fn version_mismatch(&self, version: Option<&str>) -> String {
        let numbers = |version: &str| version.split('.').map_while(|part| part.parse().ok()).collect::<Vec<u32>>();
        let jar = self.jar;
        let has = version.map_or("an older one".to_owned(), printable);
        let remedy = match version.is_some_and(|version| numbers(version) > numbers(VERSION)) {
            true => format!("Start the JVM with the libares.so of {has}."),
            false => format!("Change the version of {jar} to {VERSION} in your build."),
        };
        format!("The ares agent has version {VERSION}, and {jar} has {has}. {remedy}")
    }
}
