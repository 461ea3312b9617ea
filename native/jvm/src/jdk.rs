//! The few Java methods that the agent calls with arguments, and the few fields that it writes.
//!
//! JNI checks no argument's class, and lets any field be overwritten. So there is no general way to do either.

use std::path::PathBuf;

use jni::JNIEnv;
use jni::objects::JObject;

use super::os::file::OpenFile;
use super::{Class, Env, Error, Field, Object, Result};

pub static FILE_PATH: Field = Field::new("java/io/File", "path");
pub(super) static DESCRIPTOR_NUMBER: Field = Field::new("java/io/FileDescriptor", "fd");

/// Takes the new local reference that `call` gives.
pub(super) fn local<'e>(
    env: Env<'e>,
    call: impl FnOnce(&mut JNIEnv<'e>) -> jni::errors::Result<JObject<'e>>,
) -> Result<Option<Object<'e>>> {
    let raw = env.with(call)?.into_raw();
    // SAFETY: each caller in this crate gives null or a reference that JNI has just made.
    Ok(unsafe { Object::owned(env, raw) })
}

pub(super) fn new_string<'e>(env: Env<'e>, text: &str) -> Result<Object<'e>> {
    local(env, |env| env.new_string(text).map(Into::into))?.ok_or(Error::Unexpected)
}

pub(super) fn new_strings<'e>(env: Env<'e>, texts: &[String]) -> Result<Object<'e>> {
    let array = local(env, |env| {
        let array = env.new_object_array(texts.len() as i32, "java/lang/String", JObject::null())?;
        for (index, text) in (0..).zip(texts) {
            let text = env.new_string(text)?;
            env.set_object_array_element(&array, index, text)?;
        }
        Ok(array.into())
    });
    array?.ok_or(Error::Unexpected)
}

/// The path that the JDK's native code takes from a `File`: the field, whatever a subclass's methods say.
pub fn path_of(file: &Object<'_>) -> Result<PathBuf> {
    Ok(FILE_PATH.require(file)?.os_string()?.into())
}

/// The number in a `FileDescriptor`.
pub fn descriptor_number(descriptor: &Object<'_>) -> Result<i32> {
    DESCRIPTOR_NUMBER.int(descriptor)
}

/// Gives an open file to a `FileDescriptor`, whose owner will close it.
pub fn set_descriptor(descriptor: &Object<'_>, file: OpenFile) -> Result<()> {
    DESCRIPTOR_NUMBER.set_int(descriptor, file.number())?;
    file.into_number();
    Ok(())
}

/// The result of a collection's `toArray()`. The call is virtual: know whose code it runs.
pub fn to_array<'e>(collection: &Object<'e>) -> Result<Object<'e>> {
    local(collection.env(), |env| env.call_method(collection.as_jni(), "toArray", "()[Ljava/lang/Object;", &[])?.l())?
        .ok_or(Error::Unexpected)
}

/// What a `URLClassLoader` answers to `getURLs()`.
pub fn urls_of<'e>(loader: &Object<'e>) -> Result<Object<'e>> {
    local(loader.env(), |env| env.call_method(loader.as_jni(), "getURLs", "()[Ljava/net/URL;", &[])?.l())?
        .ok_or(Error::Unexpected)
}

/// Leaves pending what the JDK's file system throws for `EACCES`.
pub fn throw_no_access(env: Env<'_>) -> Result<()> {
    let class = env.find_boot_class("sun/nio/fs/UnixException")?;
    let thrown = local(env, |env| env.new_object(class.as_jni_class(), "(I)V", &[libc::EACCES.into()]))?;
    super::Throwable::of(thrown.ok_or(Error::Unexpected)?).map(|thrown| thrown.throw())
}

/// The entry at `index` of a `URLClassPath`, which opens it if need be. None past the end.
pub fn class_path_entry<'e>(class_path: &Object<'e>, index: i32) -> Result<Option<Object<'e>>> {
    let descriptor = "(I)Ljdk/internal/loader/URLClassPath$Loader;";
    local(class_path.env(), |env| env.call_method(class_path.as_jni(), "getLoader", descriptor, &[index.into()])?.l())
}

/// A `ProcessBuilder`'s variables as the kernel would get them: C strings, end to end.
pub fn environment_block(variables: &Object<'_>) -> Result<Vec<u8>> {
    let env = variables.env();
    let count = local(env, |env| env.new_int_array(1).map(Into::into))?.ok_or(Error::Unexpected)?;
    super::variables::block(variables, &count)?.bytes()
}

/// The language code of the display locale at this moment.
pub fn display_language(env: Env<'_>) -> Result<String> {
    let category = env.find_class("java/util/Locale$Category")?;
    let display = category.static_field("DISPLAY", "Ljava/util/Locale$Category;")?.ok_or(Error::Unexpected)?;
    let (class, descriptor) = (env.find_class("java/util/Locale")?, "(Ljava/util/Locale$Category;)Ljava/util/Locale;");
    let locale = local(env, |env| {
        env.call_static_method(class.as_jni_class(), "getDefault", descriptor, &[(&display.as_jni()).into()])?.l()
    });
    let locale = locale?.ok_or(Error::Unexpected)?;
    let code = local(env, |env| env.call_method(locale.as_jni(), "getLanguage", "()Ljava/lang/String;", &[])?.l());
    code?.ok_or(Error::Unexpected)?.text()
}

/// Turns `jdk.tracePinnedThreads` off in the class `VirtualThread`, and says whether it was on.
pub fn stop_tracing_pinned_threads(virtual_thread: &Class<'_>) -> Result<bool> {
    const MODE: &str = "TRACE_PINNING_MODE";
    virtual_thread.env().with(|env| {
        let class = virtual_thread.as_jni_class();
        let was_on = env.get_static_field(&class, MODE, "I")?.i()? != 0;
        env.set_static_field(&class, (&class, MODE, "I"), 0.into()).map(|()| was_on)
    })
}

/// A list that cannot be changed.
pub fn list_of<'e>(env: Env<'e>, texts: &[String]) -> Result<Object<'e>> {
    let (class, array) = (env.find_boot_class("java/util/List")?, new_strings(env, texts)?);
    let list = local(env, |env| {
        let descriptor = "([Ljava/lang/Object;)Ljava/util/List;";
        env.call_static_method(class.as_jni_class(), "of", descriptor, &[(&array.as_jni()).into()])?.l()
    });
    list?.ok_or(Error::Unexpected)
}

/// Takes the arguments out of a `ProcessHandle.Info`.
pub fn forget_arguments(info: &Object<'_>) -> Result<()> {
    info.class()?.jdk_ancestor("java/lang/ProcessHandleImpl$Info")?.ok_or(Error::Unexpected)?;
    info.env().with(|env| {
        env.set_field(info.as_jni(), "commandLine", "Ljava/lang/String;", (&JObject::null()).into())?;
        env.set_field(info.as_jni(), "arguments", "[Ljava/lang/String;", (&JObject::null()).into())
    })
}

pub fn system_loader(env: Env<'_>) -> Result<Object<'_>> {
    let loader = local(env, |env| {
        env.call_static_method("java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;", &[])?.l()
    });
    loader?.ok_or(Error::Unexpected)
}

/// Loads a class without linking it. That runs the loader's code.
pub fn load_class<'e>(loader: &Object<'e>, internal_name: &str) -> Result<Class<'e>> {
    loader.class()?.extends("java/lang/ClassLoader")?.then_some(()).ok_or(Error::Unexpected)?;
    for_name(loader.env(), internal_name, false, loader.as_jni())
}

/// Prepares a class without initialising it.
pub fn link(class: &Class<'_>) -> Result<()> {
    let ask = |env: &mut JNIEnv<'_>| {
        env.call_method(class.as_jni(), "getDeclaredFields0", "(Z)[Ljava/lang/reflect/Field;", &[true.into()]).map(drop)
    };
    // To list its fields, the JVM links it first. Then it may fail to load their types.
    let listed = if class.is_prepared()? { Ok(()) } else { class.env().with(ask) };
    listed.or_else(|cause| class.is_prepared()?.then_some(()).ok_or(cause))
}

/// Loads and prepares one of the JDK's classes without initialising it. Fails if this JDK does not have it.
pub fn prepare_class(env: Env<'_>, internal_name: &str) -> Result<()> {
    link(&load_class(&system_loader(env)?, internal_name)?)
}

/// The names of the packages of all modules that the JVM was started with.
pub fn boot_packages(env: Env<'_>) -> Result<Vec<String>> {
    let get = |object: &Object<'_>, method: &str| {
        let set = local(env, |env| env.call_method(object.as_jni(), method, "()Ljava/util/Set;", &[])?.l())?;
        to_array(&set.ok_or(Error::Unexpected)?)
    };
    let layer = local(env, |env| {
        env.call_static_method("java/lang/ModuleLayer", "boot", "()Ljava/lang/ModuleLayer;", &[])?.l()
    })?;
    let mut packages = Vec::new();
    for module in get(&layer.ok_or(Error::Unexpected)?, "modules")?.elements()? {
        packages.extend(get(&module?.ok_or(Error::Unexpected)?, "getPackages")?.texts()?);
    }
    Ok(packages)
}

pub(super) fn new_byte_arrays<'e>(env: Env<'e>, arrays: &[Vec<u8>]) -> Result<Object<'e>> {
    let outer = local(env, |env| {
        let outer = env.new_object_array(arrays.len() as i32, "[B", JObject::null())?;
        for (index, bytes) in (0..).zip(arrays) {
            let inner = env.byte_array_from_slice(bytes)?;
            env.set_object_array_element(&outer, index, inner)?;
        }
        Ok(outer.into())
    });
    outer?.ok_or(Error::Unexpected)
}

/// Some small object that nothing refers to.
pub fn new_object(env: Env<'_>) -> Result<Object<'_>> {
    local(env, |env| env.new_int_array(0).map(Into::into))?.ok_or(Error::Unexpected)
}

/// What a map has for a key.
pub fn value_in<'e>(map: &Object<'e>, key: &Object<'_>) -> Result<Option<Object<'e>>> {
    let descriptor = "(Ljava/lang/Object;)Ljava/lang/Object;";
    local(map.env(), |env| env.call_method(map.as_jni(), "get", descriptor, &[(&key.as_jni()).into()])?.l())
}

pub fn remove_from(collection: &Object<'_>, element: &Object<'_>) -> Result<()> {
    let (collection, env, element) = (collection.as_jni(), collection.env(), element.as_jni());
    env.with(|env| env.call_method(collection, "remove", "(Ljava/lang/Object;)Z", &[(&element).into()])).map(drop)
}

/// Empties an array of objects, or one of the JDK's collections, maps or string builders. False for anything else.
pub fn empty(container: &Object<'_>) -> Result<bool> {
    let env = container.env();
    if container.spaced_elements(1).is_ok() {
        let arguments = [container.as_jni(), JObject::null()];
        let (descriptor, arguments) =
            ("([Ljava/lang/Object;Ljava/lang/Object;)V", arguments.each_ref().map(Into::into));
        return Ok(env.with(|env| env.call_static_method("java/util/Arrays", "fill", descriptor, &arguments)).is_ok());
    }
    let name = container.class()?.internal_name()?;
    let call = |method: &str, descriptor: &str, arguments: &[_]| {
        env.with(|env| env.call_method(container.as_jni(), method, descriptor, arguments)).is_ok()
    };
    // The wrappers in `Collections` would pass the call on to anybody's code.
    let is_emptied = match name.as_str() {
        "java/lang/StringBuilder" | "java/lang/StringBuffer" => call("setLength", "(I)V", &[0.into()]),
        _ => name.starts_with("java/util/") && !name.starts_with("java/util/Collections$") && call("clear", "()V", &[]),
    };
    let _ = is_emptied && call("trimToSize", "()V", &[]);
    Ok(is_emptied)
}

/// Loads the class of that name in a `Module`, without initialising it.
pub fn class_in_module<'e>(module: &Object<'e>, name: &Object<'_>) -> Result<Class<'e>> {
    // JNI checks neither argument's class.
    if name.text().is_err() || !module.class()?.extends("java/lang/Module")? {
        return Err(Error::Unexpected);
    }
    let (descriptor, arguments) =
        ("(Ljava/lang/Module;Ljava/lang/String;)Ljava/lang/Class;", [module.as_jni(), name.as_jni()]);
    let class = local(module.env(), |env| {
        env.call_static_method("java/lang/Class", "forName", descriptor, &arguments.each_ref().map(Into::into))?.l()
    });
    class?.ok_or(Error::Unexpected)?.into_class()
}

/// As `TimerTask.cancel`, which a subclass could override.
pub fn cancel_timer_task(task: &Object<'_>) -> Result<()> {
    const CANCELLED: i32 = 3;
    static STATE: Field = Field::new("java/util/TimerTask", "state");
    STATE.set_int(task, CANCELLED)
}

/// Stops a Swing timer, or cancels a future of the JDK's. No subclass has a say.
pub fn unschedule(task: &Object<'_>) -> Result<()> {
    const SWING_TIMER: &str = "javax/swing/Timer";
    let (env, class) = (task.env(), task.class()?);
    match class.extends(SWING_TIMER)? {
        true => task.call_private(&boot_class(env, SWING_TIMER)?, c"stop"),
        false if class.loader()?.is_some() => Err(Error::Unexpected),
        false => env.with(|env| env.call_method(task.as_jni(), "cancel", "(Z)Z", &[false.into()])).map(drop),
    }
}

/// Calls a static method that takes two numbers and returns nothing, in a class that is not the JDK's.
pub fn notify(class: &Class<'_>, method: &str, numbers: [i32; 2]) -> Result<()> {
    class.loader()?.ok_or(Error::Unexpected)?;
    class
        .env()
        .with(|env| env.call_static_method(class.as_jni_class(), method, "(II)V", &numbers.map(Into::into)))
        .map(drop)
}

pub(super) fn boot_class<'e>(env: Env<'e>, internal_name: &str) -> Result<Class<'e>> {
    for_name(env, internal_name, true, JObject::null())
}

/// `loader` is null or a class loader.
fn for_name<'e>(env: Env<'e>, internal_name: &str, initialises: bool, loader: JObject<'_>) -> Result<Class<'e>> {
    let name = new_string(env, &internal_name.replace('/', "."))?;
    // Asking for `Class` by its name could run the code of the caller's loader.
    let class_class = name.class()?.class()?;
    let class = local(env, |env| {
        let (descriptor, name) = ("(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;", name.as_jni());
        let arguments = [(&name).into(), initialises.into(), (&loader).into()];
        env.call_static_method(class_class.as_jni_class(), "forName", descriptor, &arguments)?.l()
    });
    class?.ok_or(Error::Unexpected)?.into_class()
}

/// Whether the JVM is going to write an AOT cache, or what it makes one from.
pub fn is_training(env: Env<'_>) -> bool {
    let ask =
        |env: &mut JNIEnv<'_>| env.call_static_method("jdk/internal/misc/CDS", "isDumpingArchive", "()Z", &[])?.z();
    env.with(ask).unwrap_or(false)
}

/// The most bytes that the heap can have, and how many of them are in use, garbage included.
pub fn heap_size_and_use(env: Env<'_>) -> Result<(u64, u64)> {
    let class = env.find_boot_class("java/lang/Runtime")?;
    let runtime = class.static_field("currentRuntime", "Ljava/lang/Runtime;")?.ok_or(Error::Unexpected)?;
    let ask =
        |method| env.with(|env| env.call_method(runtime.as_jni(), method, "()J", &[])?.j()).map(i64::unsigned_abs);
    Ok((ask("maxMemory")?, ask("totalMemory")?.saturating_sub(ask("freeMemory")?)))
}
