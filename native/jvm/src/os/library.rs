//! Shared libraries: our own, and the JDK's `libjava`.

use std::ffi::{CStr, CString, OsString, c_char, c_void};
use std::mem::{self, MaybeUninit};
use std::path::PathBuf;
use std::ptr;
use std::sync::OnceLock;

use jni::sys::{JNIEnv, jboolean, jstring};

use super::path_from_bytes;
use crate::{Error, Object, Result, vm};

type GetPlatformChars = unsafe extern "C" fn(*mut JNIEnv, jstring, *mut jboolean) -> *const c_char;
type ReleasePlatformChars = unsafe extern "C" fn(*mut JNIEnv, jstring, *const c_char);

static PLATFORM_CHARS: OnceLock<(GetPlatformChars, ReleasePlatformChars)> = OnceLock::new();

/// Finds the functions with which the JDK turns a file name into bytes, so that we judge the same bytes.
pub fn link_libjava() -> Result<()> {
    let missing = Error::Missing("JNU_GetStringPlatformChars");
    let java_home = PathBuf::from(vm::property(c"java.home").ok_or(missing)?);
    let path = CString::new(java_home.join("lib/libjava.so").as_os_str().as_encoded_bytes()).map_err(|_| missing)?;
    // SAFETY: the JVM is about to load this library itself, and it is never unloaded. The types are those of its `jni_util.h`.
    let functions = unsafe {
        let library = libc::dlopen(path.as_ptr(), libc::RTLD_LAZY);
        let find = |name: &CStr| if library.is_null() { ptr::null_mut() } else { libc::dlsym(library, name.as_ptr()) };
        let get = mem::transmute::<*mut c_void, Option<GetPlatformChars>>(find(c"JNU_GetStringPlatformChars"));
        get.zip(mem::transmute::<*mut c_void, Option<ReleasePlatformChars>>(find(c"JNU_ReleaseStringPlatformChars")))
    };
    let _ = PLATFORM_CHARS.set(functions.ok_or(missing)?);
    Ok(())
}

/// # Safety
/// `string` is a `java.lang.String`.
pub(crate) unsafe fn platform_bytes(string: &Object<'_>) -> Result<OsString> {
    let (get, release) = PLATFORM_CHARS.get().ok_or(Error::Missing("libjava"))?;
    let env = string.env();
    // SAFETY: the caller's promise. The result is null or a C string that stays until it is released.
    let bytes = unsafe {
        let chars = get(env.raw(), string.raw(), ptr::null_mut());
        (!chars.is_null()).then(|| {
            let bytes = path_from_bytes(CStr::from_ptr(chars).to_bytes()).into();
            release(env.raw(), string.raw(), chars);
            bytes
        })
    };
    bytes.ok_or_else(|| env.failure())
}

/// The file from which this library was loaded.
pub fn own_path() -> Option<PathBuf> {
    let mut info = MaybeUninit::<libc::Dl_info>::zeroed();
    // SAFETY: `dladdr` fills the structure, whose name is a C string for as long as we are loaded.
    unsafe {
        let name =
            (libc::dladdr(own_path as *const c_void, info.as_mut_ptr()) != 0).then(|| info.assume_init().dli_fname)?;
        (!name.is_null()).then(|| path_from_bytes(CStr::from_ptr(name).to_bytes()))
    }
}
