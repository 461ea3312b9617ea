//! Stand-ins for `FileDescriptor.in`, `out` and `err`.
//!
//! A stand-in has the real descriptor's number until its stream is replaced. From then on it has that of `/dev/null`, so
//! no call can get to the real one, and plain reads and writes are passed to the replacement.

use std::fs::File;
use std::os::fd::AsRawFd;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use jni::JNIEnv;
use jni::objects::{GlobalRef, JObject};

use super::jdk::{DESCRIPTOR_NUMBER, local};
use super::member::once;
use super::{Answer, Env, Error, Global, NativeCall, Object, Result};

/// The numbers of the standard descriptors.
pub const IN: usize = 0;
pub const OUT: usize = 1;
pub const ERR: usize = 2;

const FIELDS: [(&str, &str); 3] =
    [("in", "Ljava/io/InputStream;"), ("out", "Ljava/io/PrintStream;"), ("err", "Ljava/io/PrintStream;")];
const END_OF_INPUT: i32 = -1;

#[derive(Default)]
pub struct StandardStreams {
    stand_ins: OnceLock<Vec<Global>>,
    replacements: Mutex<[Option<GlobalRef>; 3]>,
    /// For each number, the JVM's own stream and the last one that supervised code has set.
    known: Mutex<[[Option<Known>; 2]; 3]>,
    nowhere: OnceLock<Option<File>>,
}

/// A stream that is no replacement itself, and the one that comes back with it.
struct Known {
    stream: GlobalRef,
    replacement: Option<GlobalRef>,
}

/// What `System.in`, `out` or `err` has been set to. That may be null.
pub struct Replacement(GlobalRef);

impl StandardStreams {
    fn replacements(&self) -> MutexGuard<'_, [Option<GlobalRef>; 3]> {
        self.replacements.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_replaced(&self, number: usize) -> bool {
        matches!(self.replacements().get(number), Some(Some(_)))
    }

    /// Trusted code is about to set `System.in`, `out` or `err` to `stream`.
    pub fn replace(&self, env: Env<'_>, number: usize, stream: Option<&Object<'_>>) -> Result<()> {
        let stream = global(env, stream)?;
        let is_it = |known: &&Known| env.with(|env| env.is_same_object(&known.stream, &stream)) == Ok(true);
        let known =
            self.with_known(env, number, |known| known.iter().flatten().find(is_it).map(|it| it.replacement.clone()))?;
        *self.replacements().get_mut(number).ok_or(Error::Unexpected)? = known.unwrap_or(Some(stream));
        self.renumber(env)
    }

    /// Supervised code is about to do that. Its stream may well lead to a stand-in, and so is no replacement for one.
    pub fn cover(&self, env: Env<'_>, number: usize, stream: Option<&Object<'_>>) -> Result<()> {
        let (stream, replacement) = (global(env, stream)?, self.replacements().get(number).cloned().flatten());
        self.with_known(env, number, |[_, last]| *last = Some(Known { stream, replacement }))
    }

    fn with_known<T>(&self, env: Env<'_>, number: usize, work: impl FnOnce(&mut [Option<Known>; 2]) -> T) -> Result<T> {
        let (name, descriptor) = FIELDS.get(number).ok_or(Error::Unexpected)?;
        let current = global(env, env.find_boot_class("java/lang/System")?.static_field(name, descriptor)?.as_ref())?;
        let mut all = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let known = all.get_mut(number).ok_or(Error::Unexpected)?;
        known[0].get_or_insert(Known { stream: current, replacement: None });
        Ok(work(known))
    }

    /// None unless `descriptor` has a standard number.
    pub fn stand_in_for<'e>(&self, descriptor: &Object<'e>) -> Result<Option<Object<'e>>> {
        let env = descriptor.env();
        let Ok(number @ IN..=ERR) = usize::try_from(DESCRIPTOR_NUMBER.int(descriptor)?) else { return Ok(None) };
        let stand_ins = once(&self.stand_ins, || (IN..=ERR).map(|_| new_stand_in(descriptor)).collect())?;
        self.renumber(env)?;
        Ok(stand_ins.get(number).map(|stand_in| stand_in.get(env)))
    }

    fn renumber(&self, env: Env<'_>) -> Result<()> {
        let nowhere = || self.nowhere.get_or_init(|| File::open("/dev/null").ok()).as_ref().map_or(-1, File::as_raw_fd);
        let replacements = self.replacements();
        let mut all = (0..).zip(self.stand_ins.get().into_iter().flatten().zip(&*replacements));
        all.try_for_each(|(real, (stand_in, replacement))| {
            DESCRIPTOR_NUMBER.set_int(&stand_in.get(env), if replacement.is_some() { nowhere() } else { real })
        })
    }

    /// The stream that takes the place of a descriptor, and its number. Until there is a stand-in, `descriptor` is not run.
    pub fn replacement_for<'e>(
        &self,
        descriptor: impl FnOnce() -> Result<Object<'e>>,
    ) -> Result<Option<(usize, Replacement)>> {
        let Some(stand_ins) = self.stand_ins.get() else { return Ok(None) };
        let descriptor = descriptor()?;
        let number = stand_ins.iter().position(|stand_in| stand_in.get(descriptor.env()).is_same(&descriptor));
        Ok(number.and_then(|number| Some((number, Replacement(self.replacements().get(number)?.clone()?)))))
    }
}

fn global(env: Env<'_>, object: Option<&Object<'_>>) -> Result<GlobalRef> {
    env.with(|env| object.map_or_else(|| env.new_global_ref(JObject::null()), |it| env.new_global_ref(it.as_jni())))
}

/// It counts as closed already, so that closing a stream on it leaves the descriptor open.
fn new_stand_in(descriptor: &Object<'_>) -> Result<Global> {
    let class = descriptor.class()?;
    let stand_in = local(descriptor.env(), |env| {
        let stand_in = env.new_object(class.as_jni_class(), "()V", &[])?;
        env.set_field(&stand_in, "closed", "Z", true.into()).map(|()| stand_in)
    });
    stand_in?.ok_or(Error::Unexpected)?.keep()
}

/// Each method does the work of a native one. What the stream throws stays pending.
impl Replacement {
    fn with(
        &self,
        call: &NativeCall<'_>,
        if_null: i32,
        work: impl FnOnce(&mut JNIEnv<'_>, &JObject<'_>) -> jni::errors::Result<i32>,
    ) -> Result<()> {
        let stream = self.0.as_obj();
        let result = if stream.is_null() { if_null } else { call.env().on_callers_behalf(|env| work(env, stream))? };
        call.answer(Answer::Number(result.into())).or_else(|_| call.answer(Answer::Nothing))
    }

    /// For `FileOutputStream.write`.
    pub fn write_one(&self, call: &NativeCall<'_>) -> Result<()> {
        let byte = call.int(0)?;
        self.with(call, 0, |env, out| {
            env.call_method(out, "write", "(I)V", &[byte.into()]).and_then(|_| flush(env, out))
        })
    }

    /// For `FileOutputStream.writeBytes`.
    pub fn write_array(&self, call: &NativeCall<'_>) -> Result<()> {
        let (array, start, length) = array_part(call)?;
        self.with(call, 0, |env, out| write(env, out, &array.as_jni(), start, length))
    }

    /// For a channel's `write0`.
    pub fn write_buffer(&self, call: &NativeCall<'_>) -> Result<()> {
        let (array, length) =
            (call.with_buffer(|bytes| call.env().with(|env| env.byte_array_from_slice(bytes)))??, call.int(2)?);
        self.with(call, length, |env, out| write(env, out, &array, 0, length).map(|_| length))
    }

    /// For `FileInputStream.read0` and `available0`.
    pub fn ask(&self, call: &NativeCall<'_>, question: Question) -> Result<()> {
        let (method, if_null) = match question {
            Question::NextByte => ("read", END_OF_INPUT),
            Question::Available => ("available", 0),
        };
        self.with(call, if_null, |env, input| env.call_method(input, method, "()I", &[])?.i())
    }

    /// For `FileInputStream.skip0`.
    pub fn skip(&self, call: &NativeCall<'_>) -> Result<()> {
        let count = call.long(0)?.min(i32::MAX.into());
        self.with(call, 0, |env, input| Ok(env.call_method(input, "skip", "(J)J", &[count.into()])?.j()? as i32))
    }

    /// For `FileInputStream.readBytes`.
    pub fn read_array(&self, call: &NativeCall<'_>) -> Result<()> {
        let (array, start, length) = array_part(call)?;
        self.with(call, END_OF_INPUT, |env, input| read(env, input, &array.as_jni(), start, length))
    }

    /// For a channel's `read0`.
    pub fn read_buffer(&self, call: &NativeCall<'_>) -> Result<()> {
        let length = call.int(2)?;
        self.with(call, END_OF_INPUT, |env, input| {
            let array = env.new_byte_array(length)?;
            let (count, bytes) = (read(env, input, &array, 0, length)?, env.convert_byte_array(&array)?);
            let filled = bytes.iter().take(usize::try_from(count).unwrap_or(0));
            let copied = call.with_buffer(|buffer| buffer.iter_mut().zip(filled).for_each(|(to, from)| *to = *from));
            copied.map(|()| count.min(length)).map_err(|_| jni::errors::Error::NullPtr("buffer"))
        })
    }
}

#[derive(Clone, Copy)]
pub enum Question {
    NextByte,
    Available,
}

/// The first three arguments: a `byte[]`, and the start and length of a part of it.
fn array_part<'e>(call: &NativeCall<'e>) -> Result<(Object<'e>, i32, i32)> {
    let array = call.object(0)?;
    array.bytes_in(0, 0).and(Ok((array, call.int(1)?, call.int(2)?)))
}

fn read(
    env: &mut JNIEnv<'_>,
    input: &JObject<'_>,
    array: &JObject<'_>,
    start: i32,
    length: i32,
) -> jni::errors::Result<i32> {
    env.call_method(input, "read", "([BII)I", &[array.into(), start.into(), length.into()])?.i()
}

fn write(
    env: &mut JNIEnv<'_>,
    out: &JObject<'_>,
    array: &JObject<'_>,
    start: i32,
    length: i32,
) -> jni::errors::Result<i32> {
    env.call_method(out, "write", "([BII)V", &[array.into(), start.into(), length.into()])?;
    flush(env, out)
}

/// A descriptor has no buffer.
fn flush(env: &mut JNIEnv<'_>, out: &JObject<'_>) -> jni::errors::Result<i32> {
    env.call_method(out, "flush", "()V", &[]).map(|_| 0)
}
