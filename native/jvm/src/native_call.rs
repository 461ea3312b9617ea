//! A call of a native method that we stand in for: its arguments, and what it returns.

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_void};
use std::mem::ManuallyDrop;
use std::net::SocketAddr;
use std::os::fd::{AsRawFd, IntoRawFd, OwnedFd};
use std::path::PathBuf;
use std::ptr;

use super::address_parameters::{self, Pointee};
use super::trampoline::Forward;
use super::{Descriptor, Edit, Env, Error, Method, Object, Result, Type, jdk, os};

/// An integer or reference argument, as it travels.
pub(super) type Word = usize;

/// Among the parameters of `ClassLoader.defineClass0`. Its start and length follow.
const CLASS_FILE_AT: usize = 3;
/// Among the parameters of `ProcessImpl.forkAndExec`.
const PROGRAM_AT: usize = 2;
const STREAMS_AT: usize = 8;

/// What is known of a native method, against which each use of an argument is checked.
#[derive(PartialEq, Eq)]
pub(super) struct Signature {
    class: String,
    name: String,
    descriptor: Descriptor,
    pub parameters: Vec<Type>,
    pub returns: Type,
    addresses: Vec<(usize, Pointee)>,
    is_in_boot_loader: bool,
}

impl Signature {
    pub fn of(env: Env<'_>, method: Method) -> Result<Self> {
        let class = method.class(env)?;
        Ok(Self::new(&class.internal_name()?, method.name()?, &method.descriptor()?.0, class.loader()?.is_none()))
    }

    pub fn new(class: &str, name: String, descriptor: &str, is_in_boot_loader: bool) -> Self {
        let addresses = if is_in_boot_loader { address_parameters::of(class, &name, descriptor) } else { Vec::new() };
        let descriptor = Descriptor(descriptor.to_owned());
        let (parameters, returns) = (descriptor.parameters().collect(), descriptor.returns());
        Self { class: class.to_owned(), name, descriptor, parameters, returns, addresses, is_in_boot_loader }
    }
}

/// Parameters count from 0, without `this`.
pub struct NativeCall<'e> {
    env: Env<'e>,
    signature: &'static Signature,
    /// The thread's environment, the receiver, and then the arguments.
    words: &'e [Word],
    original: usize,
    forward: Forward,
    /// If an argument is pinned, the words to pass on.
    pinned: RefCell<Option<Vec<Word>>>,
    result: Cell<Option<Word>>,
}

/// What a native method returns, if it does not leave that to the JDK's implementation.
pub enum Answer {
    /// For `void`, or 0, false or null.
    Nothing,
    Flag(bool),
    Number(i64),
    Text(String),
    Texts(Vec<String>),
    ByteArrays(Vec<Vec<u8>>),
}

impl<'e> NativeCall<'e> {
    /// # Safety
    /// `words` are a call, lasting for `'e`, of a method with that signature. `forward` passes them to `original`.
    pub(super) unsafe fn new(
        signature: &'static Signature,
        words: &'e [Word],
        original: usize,
        forward: Forward,
    ) -> Self {
        // SAFETY: a native method's first word is the thread's environment.
        let env = unsafe { Env::from_raw(ptr::with_exposed_provenance_mut(words.first().copied().unwrap_or(0))) };
        Self { env, signature, words, original, forward, pinned: RefCell::default(), result: Cell::new(None) }
    }

    pub fn env(&self) -> Env<'e> {
        self.env
    }

    fn word(&self, index: usize, expected: Type) -> Result<Word> {
        let is_expected = self.signature.parameters.get(index) == Some(&expected);
        is_expected.then(|| self.words.get(index + 2).copied()).flatten().ok_or(Error::Unexpected)
    }

    /// The receiver or, for a static method, its class.
    pub fn this(&self) -> Result<Object<'e>> {
        let raw = ptr::with_exposed_provenance_mut(*self.words.get(1).ok_or(Error::Unexpected)?);
        // SAFETY: a native method's second word is that reference.
        unsafe { Object::borrowed(self.env, raw) }.ok_or(Error::Unexpected)
    }

    /// An argument that may be null.
    pub fn optional(&self, index: usize) -> Result<Option<Object<'e>>> {
        let raw = ptr::with_exposed_provenance_mut(self.word(index, Type::Reference)?);
        // SAFETY: the word is a reference, which the JVM keeps valid during the call.
        Ok(unsafe { Object::borrowed(self.env, raw) })
    }

    /// An argument that must not be null.
    pub fn object(&self, index: usize) -> Result<Object<'e>> {
        self.optional(index)?.ok_or(Error::Unexpected)
    }

    pub fn int(&self, index: usize) -> Result<i32> {
        self.word(index, Type::Int).map(|word| word as i32)
    }

    pub fn long(&self, index: usize) -> Result<i64> {
        self.word(index, Type::Long).map(|word| word as i64)
    }

    pub fn flag(&self, index: usize) -> Result<bool> {
        self.word(index, Type::Boolean).map(|word| word as u8 != 0)
    }

    /// The path at the address in a `long`. Fails unless `address_parameters.rs` lists the parameter.
    pub fn path_at(&self, index: usize) -> Result<PathBuf> {
        let address = self.address(index, Pointee::Path)?;
        // SAFETY: the native method is about to read a C string there itself.
        Ok(os::path_from_bytes(unsafe { CStr::from_ptr(address.cast()) }.to_bytes()))
    }

    /// The socket address at the address in a `long`. Fails unless `address_parameters.rs` lists the parameter.
    pub fn socket_address_at(&self, index: usize) -> Result<SocketAddr> {
        let address = self.address(index, Pointee::SocketAddress)?;
        // SAFETY: the JDK keeps a buffer there that is large enough for either family.
        unsafe { os::socket::read_address(address.cast()) }.ok_or(Error::Unexpected)
    }

    /// Lends out the buffer that a channel's `read0` or `write0` is given.
    pub(super) fn with_buffer<T>(&self, work: impl FnOnce(&mut [u8]) -> T) -> Result<T> {
        let (address, length) = (self.address(1, Pointee::Bytes)?, usize::try_from(self.int(2)?));
        let length = length.map_err(|_| Error::Unexpected)?;
        // SAFETY: the JDK keeps that many bytes there for the native method, whose work is done here.
        Ok(work(unsafe { std::slice::from_raw_parts_mut(address.cast_mut().cast(), length) }))
    }

    fn address(&self, index: usize, pointee: Pointee) -> Result<*const c_void> {
        let word = self.word(index, Type::Long)?;
        let is_address = word != 0 && self.signature.addresses.contains(&(index, pointee));
        is_address.then(|| ptr::with_exposed_provenance(word)).ok_or(Error::Unexpected)
    }

    /// The path of a `File` that `UnixFileSystem` is given. The JDK's method gets a copy that nobody else can change.
    pub fn pin_file(&self, index: usize) -> Result<PathBuf> {
        let Signature { class, descriptor, is_in_boot_loader, .. } = self.signature;
        // The copy is a plain `File` with nothing in it but the path, which is all that this class's natives read.
        let takes_copy = *is_in_boot_loader && class == "java/io/UnixFileSystem";
        if !takes_copy || descriptor.parameter_descriptors().nth(index) != Some("Ljava/io/File;") {
            return Err(Error::Unexpected);
        }
        let (copy, path) = jdk::FILE_PATH.isolate(&self.object(index)?)?;
        let mut pinned = self.pinned.borrow_mut();
        let word = pinned.get_or_insert_with(|| self.words.to_vec()).get_mut(index + 2).ok_or(Error::Unexpected)?;
        *word = hand_over(copy);
        Ok(path.os_string()?.into())
    }

    /// The class file that `ClassLoader.defineClass0` is given, which the JDK has copied for itself.
    pub fn class_file(&self) -> Result<Vec<u8>> {
        let (bytes, start, length) = (self.object(CLASS_FILE_AT)?.bytes()?, self.int(4)?, self.int(5)?);
        let range = usize::try_from(start).ok().zip(usize::try_from(length).ok());
        range.and_then(|(start, length)| bytes.get(start..start + length)).map(<[u8]>::to_vec).ok_or(Error::Unexpected)
    }

    /// Gives `ClassLoader.defineClass0` another class file.
    pub fn edit_class_file(&self, edit: Edit) -> Result<()> {
        let Signature { class, name, descriptor, is_in_boot_loader, .. } = self.signature;
        let takes_class_file = *is_in_boot_loader && class == "java/lang/ClassLoader" && name == "defineClass0";
        if !takes_class_file || !descriptor.parameter_descriptors().skip(CLASS_FILE_AT).take(3).eq(["[B", "I", "I"]) {
            return Err(Error::Unexpected);
        }
        let Some(bytes) = edit.into_bytes() else { return Ok(()) };
        let array = self.env.with(|env| env.byte_array_from_slice(&bytes))?.into_raw();
        let mut pinned = self.pinned.borrow_mut();
        let words = pinned.get_or_insert_with(|| self.words.to_vec()).iter_mut().skip(CLASS_FILE_AT + 2);
        words.zip([array.expose_provenance(), 0, bytes.len()]).for_each(|(word, new)| *word = new);
        Ok(())
    }

    fn require_fork_and_exec(&self) -> Result<()> {
        let Signature { class, name, descriptor, is_in_boot_loader, .. } = self.signature;
        let is_it = *is_in_boot_loader && class == "java/lang/ProcessImpl" && name == "forkAndExec";
        (is_it && descriptor.0 == "(I[B[B[BI[BI[B[IZ)I").then_some(()).ok_or(Error::Unexpected)
    }

    /// Makes `ProcessImpl.forkAndExec` return a child that has been started, and hands the JDK our ends of its pipes.
    pub fn answer_with_child(&self, pid: i32, pipes: [Option<OwnedFd>; 3]) -> Result<()> {
        self.require_fork_and_exec()?;
        let numbers = pipes.each_ref().map(|pipe| pipe.as_ref().map_or(-1, AsRawFd::as_raw_fd));
        self.object(STREAMS_AT)?.set_ints(&numbers)?;
        pipes.into_iter().flatten().for_each(|pipe| _ = pipe.into_raw_fd());
        self.answer(Answer::Number(pid.into()))
    }

    /// Gives `ProcessImpl.forkAndExec` a program that cannot exist, so that it fails in this JDK's own words.
    pub fn fail_as_missing_program(&self) -> Result<()> {
        self.require_fork_and_exec()?;
        let nameless = self.env.with(|env| env.byte_array_from_slice(b"\0"))?.into_raw();
        let mut pinned = self.pinned.borrow_mut();
        let word = pinned.get_or_insert_with(|| self.words.to_vec()).get_mut(PROGRAM_AT + 2);
        word.map(|word| *word = nameless.expose_provenance()).ok_or(Error::Unexpected)
    }

    /// Runs the JDK's method, unless the call has its result. An exception that it throws stays pending.
    pub fn proceed(&self) -> Returned<'e> {
        let pinned = self.pinned.borrow();
        let words = pinned.as_deref().unwrap_or(self.words);
        // SAFETY: these are the words that the JVM passed for that method, or references of the parameters' classes.
        let word = self.result.get().unwrap_or_else(|| unsafe { (self.forward)(self.original, words) });
        self.result.set(Some(word));
        Returned { env: self.env, word, kind: self.signature.returns }
    }

    /// Makes the call return `answer`, without running the JDK's method. Fails if the method returns another type.
    pub fn answer(&self, answer: Answer) -> Result<()> {
        let descriptor = &self.signature.descriptor.0;
        let word = match (answer, self.signature.returns) {
            (Answer::Nothing, _) => 0,
            (Answer::Flag(flag), Type::Boolean) => flag.into(),
            (Answer::ByteArrays(arrays), _) if descriptor.ends_with(")[[B") => {
                hand_over(jdk::new_byte_arrays(self.env, &arrays)?)
            }
            (Answer::Number(number), Type::Int | Type::Long) => number as Word,
            (Answer::Text(text), _) if descriptor.ends_with(")Ljava/lang/String;") => {
                hand_over(jdk::new_string(self.env, &text)?)
            }
            (Answer::Texts(texts), _) if descriptor.ends_with(")[Ljava/lang/String;") => {
                hand_over(jdk::new_strings(self.env, &texts)?)
            }
            _ => return Err(Error::Unexpected),
        };
        self.result.set(Some(word));
        Ok(())
    }

    /// As [`Self::answer`], for a method that returns an `Object`.
    pub fn answer_with_object(&self, object: Object<'e>) -> Result<()> {
        self.signature.descriptor.0.ends_with(")Ljava/lang/Object;").then_some(()).ok_or(Error::Unexpected)?;
        self.result.set(Some(hand_over(object)));
        Ok(())
    }

    pub fn has_result(&self) -> bool {
        self.result.get().is_some()
    }
}

/// The JVM frees the reference when the native method returns.
fn hand_over(object: Object<'_>) -> Word {
    ManuallyDrop::new(object).raw().expose_provenance()
}

/// What the JDK's method returned.
pub struct Returned<'e> {
    env: Env<'e>,
    pub(super) word: Word,
    kind: Type,
}

impl<'e> Returned<'e> {
    pub fn threw(&self) -> bool {
        self.env.has_exception()
    }

    /// Whether the method has neither thrown nor returned false.
    pub fn has_succeeded(&self) -> bool {
        !self.threw() && (self.kind != Type::Boolean || self.word as u8 != 0)
    }

    /// The result, unless the method threw or returns something else.
    pub fn int(&self) -> Option<i32> {
        (self.kind == Type::Int && !self.threw()).then_some(self.word as i32)
    }

    /// The result, unless the method threw or returns something else.
    pub fn object(&self) -> Option<Object<'e>> {
        let raw =
            (self.kind == Type::Reference && !self.threw()).then(|| ptr::with_exposed_provenance_mut(self.word))?;
        // SAFETY: the word is a local reference that is about to be returned to the JVM.
        unsafe { Object::borrowed(self.env, raw) }
    }
}
