//! Polls: the calls with which code asks whether it is to end.
//!
//! A poll compares the target of a call site with a constant. The compilers fold that away, and the JVM throws their
//! code away when the target changes. So a poll costs nothing until it is armed, and arming it takes no room on the heap.

use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;

use jni::objects::JValue;
use jni::sys::{JNIEnv, jclass, jint};

use super::class_file::ClassFile;
use super::events::tell;
use super::jdk::{local, new_string};
use super::{Class, Env, Global, Object, Result, ThreadId};

/// The class of the one native method. The JVM finds that by its name, and would warn if it were registered.
pub(super) const ASKER: &str = "java/lang/invoke/AresAsker";
pub(super) const ASK: &str = "ask";
pub(super) const SITE: (&str, &str) = ("site", "Ljava/lang/invoke/MutableCallSite;");
pub(super) const CALM: (&str, &str) = ("calm", "Ljava/lang/invoke/MethodHandle;");
pub(super) const UNSAFE: (&str, &str) = ("unsafe", "Ljdk/internal/misc/Unsafe;");
pub(super) const ID_OFFSET: (&str, &str) = ("idOffset", "J");
pub(super) const FIRST: (&str, &str) = ("first", "J");
pub(super) const LAST: (&str, &str) = ("last", "J");

/// Where in a method a poll is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Poll {
    Entry,
    /// Before a jump backwards. A compiler puts a handler after what it covers, so none keeps an exception in a loop.
    /// One more begins each `synchronized` block, for a thread that has waited there.
    Loop,
    Handler,
    /// After a call of another class's method has returned.
    Return,
}

impl Poll {
    pub(super) const ALL: [Self; 4] = [Self::Entry, Self::Loop, Self::Handler, Self::Return];
    /// How many frames lie above the polling one when the listener is told.
    pub const OWN_FRAMES: u8 = 3;

    /// Whether code may be ended there. The others only tell where it has got to.
    pub fn may_throw(self) -> bool {
        matches!(self, Self::Entry | Self::Loop)
    }

    pub(super) fn method(self) -> &'static str {
        match self {
            Self::Entry => "enter",
            Self::Loop => "repeat",
            Self::Handler => "handle",
            Self::Return => "resume",
        }
    }
}

/// A class that polls call. It is in `java.base`, which every loader asks for, every module reads and none can open.
pub struct Polls {
    /// Its internal name, for [`ClassFile::add_polls`].
    pub class: String,
    defined: Global,
    site: Global,
    /// Two method handles, which are never called.
    calm: Global,
    armed: Global,
}

impl Polls {
    /// Defines a new one. Its polls go to [`crate::Listener::polled`] while they are armed.
    pub fn define(env: Env<'_>) -> Result<Self> {
        let name = format!("java/lang/invoke/AresPolls{:08x}", RandomState::new().hash_one("name") as u32);
        // All but the first fail, and need not succeed.
        let _ = env.define_boot_class(ASKER, &ClassFile::for_asking()?);
        let class = env.define_boot_class(&name, &ClassFile::for_polls(&name)?)?;
        let [calm, armed] = [blank_handle(env)?, blank_handle(env)?];
        let site = made(env, |env| {
            env.new_object("java/lang/invoke/MutableCallSite", format!("({})V", CALM.1), &[(&calm.as_jni()).into()])
        })?;
        let raw = env.find_boot_class("jdk/internal/misc/Unsafe")?.static_field("theUnsafe", UNSAFE.1)?;
        let (raw, thread) = (raw.ok_or(crate::Error::Unexpected)?, env.find_boot_class("java/lang/Thread")?);
        let field = new_string(env, "tid")?;
        let offset = env.with(|env| {
            let arguments = [thread.as_jni(), field.as_jni()];
            let descriptor = "(Ljava/lang/Class;Ljava/lang/String;)J";
            env.call_method(raw.as_jni(), "objectFieldOffset", descriptor, &arguments.each_ref().map(Into::into))?.j()
        })?;
        set(&class, ID_OFFSET, offset.into())?;
        for (field, value) in [(SITE, &site), (CALM, &calm), (UNSAFE, &raw)] {
            set(&class, field, (&value.as_jni()).into())?;
        }
        Ok(Self { class: name, defined: class.keep()?, site: site.keep()?, calm: calm.keep()?, armed: armed.keep()? })
    }

    /// Arms the polls for the threads with these ids, or for none. All other threads pay two comparisons for each.
    pub fn arm(&self, env: Env<'_>, threads: Option<RangeInclusive<ThreadId>>) -> Result<()> {
        let (class, site) = (self.defined.get(env).into_class()?, self.site.get(env));
        let (first, last) = threads.clone().map_or((1, 0), RangeInclusive::into_inner);
        set(&class, FIRST, first.into())?;
        set(&class, LAST, last.into())?;
        let target = if threads.is_some() { &self.armed } else { &self.calm }.get(env);
        if site.field("target")?.is_some_and(|current| current.is_same(&target)) {
            return Ok(());
        }
        let (descriptor, arguments) =
            (format!("(Ljava/lang/invoke/CallSite;{})V", CALM.1), [site.as_jni(), target.as_jni()]);
        let (natives, arguments) = ("java/lang/invoke/MethodHandleNatives", arguments.each_ref().map(Into::into));
        env.with(|env| env.call_static_method(natives, "setCallSiteTargetVolatile", descriptor, &arguments)).map(drop)
    }
}

fn made<'e>(
    env: Env<'e>,
    make: impl FnOnce(&mut jni::JNIEnv<'e>) -> jni::errors::Result<jni::objects::JObject<'e>>,
) -> Result<Object<'e>> {
    local(env, make)?.ok_or(crate::Error::Unexpected)
}

fn set(class: &Class<'_>, (name, descriptor): (&str, &str), value: JValue<'_, '_>) -> Result<()> {
    let holder = class.as_jni_class();
    class.env().with(|env| env.set_static_field(&holder, (&holder, name, descriptor), value))
}

/// Any handle would do, and a real one takes the JDK milliseconds to get ready for. This kind needs nothing.
fn blank_handle(env: Env<'_>) -> Result<Object<'_>> {
    let class = env.find_boot_class("java/lang/invoke/NativeMethodHandle")?;
    made(env, |env| env.alloc_object(class.as_jni_class()))
}

#[unsafe(export_name = "Java_java_lang_invoke_AresAsker_ask")]
unsafe extern "C" fn ask(jni: *mut JNIEnv, _: jclass, poll: jint) {
    // SAFETY: the JVM passes this thread's environment.
    let env = unsafe { Env::from_raw(jni) };
    tell(|listener| Poll::ALL.get(poll as usize).into_iter().for_each(|poll| listener.polled(env, *poll)));
}
