//! The JVM as a whole: its capabilities, events and start-up properties.

use std::ffi::{CStr, OsString};
use std::ptr;
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU32, Ordering};

use jni::sys::{JNI_OK, JavaVM};

use super::allocation::Allocation;
use super::bindings::*;
use super::{Error, Result, os};

static JVMTI: AtomicPtr<jvmtiEnv> = AtomicPtr::new(ptr::null_mut());
static VM: AtomicPtr<JavaVM> = AtomicPtr::new(ptr::null_mut());
static RELEASE: AtomicU32 = AtomicU32::new(0);

/// The agent's JVMTI environment, which any thread may use.
pub(super) fn jvmti() -> Result<*mut jvmtiEnv> {
    Some(JVMTI.load(Ordering::Acquire)).filter(|jvmti| !jvmti.is_null()).ok_or(Error::Missing("JVMTI"))
}

/// Null until the agent is loaded.
pub(super) fn java_vm() -> *mut JavaVM {
    VM.load(Ordering::Acquire)
}

/// Gets the JVMTI environment, unless the agent has it already.
///
/// # Safety
/// `vm` is the pointer that the JVM passed to `Agent_OnLoad`.
pub(super) unsafe fn connect(vm: *mut JavaVM) -> Result<()> {
    if jvmti().is_ok() {
        return Ok(());
    }
    let mut jvmti = ptr::null_mut();
    // SAFETY: the caller's promise.
    let status = unsafe { (**vm).GetEnv.map(|get_env| get_env(vm, &raw mut jvmti, JVMTI_VERSION_1_2.cast_signed())) };
    if status != Some(JNI_OK) {
        return Err(Error::Missing("JVMTI"));
    }
    VM.store(vm, Ordering::Release);
    JVMTI.store(jvmti.cast(), Ordering::Release);
    let mut version = 0;
    // SAFETY: the out-parameter is ours.
    unsafe { jvmti!(GetVersionNumber(&raw mut version)) }?;
    RELEASE.store((version.cast_unsigned() >> 16) & 0xfff, Ordering::Relaxed);
    Ok(())
}

/// The JDK's feature release, such as 21.
pub fn release() -> u32 {
    RELEASE.load(Ordering::Relaxed)
}

/// Whether other threads can run a class before its `ClassPrepare` event is over. That is the bug JDK-8333542.
pub fn runs_classes_early() -> bool {
    let update =
        || property(c"java.vm.version")?.to_str()?.strip_prefix("21.0.")?.split(['.', '+', '-']).next()?.parse().ok();
    match release() {
        21 => update().unwrap_or(0) < 5,
        release => (20..=22).contains(&release),
    }
}

/// A property that the JVM or its command line set. Java code cannot change what this returns.
pub fn property(name: &CStr) -> Option<OsString> {
    let mut value = Allocation::new();
    // SAFETY: the name is a C string, and the out-parameter is ours.
    unsafe { jvmti!(GetSystemProperty(name.as_ptr(), value.out())) }.ok()?;
    Some(os::path_from_bytes(value.bytes()).into())
}

/// Whether JVMTI can name methods yet.
pub(super) fn has_started() -> bool {
    let mut phase = 0;
    // SAFETY: the out-parameter is ours.
    let is_known = unsafe { jvmti!(GetPhase(&raw mut phase)) }.is_ok();
    is_known && ![JVMTI_PHASE_ONLOAD, JVMTI_PHASE_PRIMORDIAL].contains(&phase)
}

/// Takes the capabilities that no other agent competes for. Works only while the agent is being loaded.
///
/// Having asked for breakpoints or locals, even once, keeps the compiler from removing some short-lived objects.
pub fn add_capabilities(with_breakpoints_and_locals: bool) -> Result<()> {
    let mut wanted = jvmtiCapabilities::default();
    wanted.set_can_tag_objects(1);
    wanted.set_can_access_local_variables(with_breakpoints_and_locals.into());
    wanted.set_can_get_line_numbers(1);
    wanted.set_can_get_source_file_name(1);
    wanted.set_can_get_constant_pool(1);
    wanted.set_can_generate_native_method_bind_events(1);
    wanted.set_can_retransform_classes(1);
    wanted.set_can_support_virtual_threads(u32::from(release() >= 21));
    // SAFETY: the structure outlives the call.
    unsafe { jvmti!(AddCapabilities(&raw const wanted)) }?;
    // A debugger refuses to start without the breakpoint capability, and only one agent can hold it.
    // Holding it for a moment now is what lets us ask again later, when we know whether there is one.
    if with_breakpoints_and_locals && take_breakpoints().is_ok() {
        let breakpoints = breakpoint_capability();
        // SAFETY: the structure outlives the call.
        unsafe { jvmti!(RelinquishCapabilities(&raw const breakpoints)) }?;
    }
    Ok(())
}

/// Whether another agent has taken the right to suspend threads, as a debugger does.
pub fn has_debugger() -> Result<bool> {
    let mut available = jvmtiCapabilities::default();
    // SAFETY: the out-parameter is ours.
    unsafe { jvmti!(GetPotentialCapabilities(&raw mut available)) }.map(|()| available.can_suspend() == 0)
}

/// Takes the breakpoint capability. Fails beside a debugger.
pub fn take_breakpoints() -> Result<()> {
    let breakpoints = breakpoint_capability();
    // SAFETY: the structure outlives the call.
    unsafe { jvmti!(AddCapabilities(&raw const breakpoints)) }
}

fn breakpoint_capability() -> jvmtiCapabilities {
    let mut capabilities = jvmtiCapabilities::default();
    capabilities.set_can_generate_breakpoint_events(1);
    capabilities
}

/// The events that the agent listens to.
#[derive(Debug, Clone, Copy)]
#[repr(u32)]
pub enum Event {
    Init = JVMTI_EVENT_VM_INIT,
    Death = JVMTI_EVENT_VM_DEATH,
    NativeBind = JVMTI_EVENT_NATIVE_METHOD_BIND,
    ClassFile = JVMTI_EVENT_CLASS_FILE_LOAD_HOOK,
    ClassLoad = JVMTI_EVENT_CLASS_LOAD,
    ClassPrepare = JVMTI_EVENT_CLASS_PREPARE,
    Breakpoint = JVMTI_EVENT_BREAKPOINT,
    ThreadEnd = JVMTI_EVENT_THREAD_END,
    Allocation = JVMTI_EVENT_SAMPLED_OBJECT_ALLOC,
    LockContended = JVMTI_EVENT_MONITOR_CONTENDED_ENTER,
    LockTaken = JVMTI_EVENT_MONITOR_CONTENDED_ENTERED,
}

/// Turns `event` on for all threads.
pub fn enable(event: Event) -> Result<()> {
    // SAFETY: a null thread means all of them.
    unsafe { jvmti!(SetEventNotificationMode(JVMTI_ENABLE, event as u32, ptr::null_mut())) }
}

/// Has the listener told of one allocation in about that many bytes. Only one agent can sample.
pub fn sample_allocations(bytes: u64) -> Result<()> {
    static IS_ON: AtomicBool = AtomicBool::new(false);
    if !IS_ON.load(Ordering::Acquire) {
        let mut wanted = jvmtiCapabilities::default();
        wanted.set_can_generate_sampled_object_alloc_events(1);
        // SAFETY: the structure outlives the call.
        unsafe { jvmti!(AddCapabilities(&raw const wanted)) }?;
        enable(Event::Allocation)?;
        IS_ON.store(true, Ordering::Release);
    }
    // SAFETY: it takes a number.
    unsafe { jvmti!(SetHeapSamplingInterval(i32::try_from(bytes).unwrap_or(i32::MAX))) }
}

/// A full collection, even under `-XX:+DisableExplicitGC`.
pub fn collect_garbage() -> Result<()> {
    // SAFETY: it takes no argument.
    unsafe { jvmti!(ForceGarbageCollection()) }
}
