//! Finds the instances of some classes, wherever in the heap they are kept.

use std::ffi::c_void;
use std::ptr;

use jni::sys::{JNI_OK, jint, jlong};

use super::allocation::Allocation;
use super::bindings::*;
use super::{Class, Env, Error, Object, Result, vm};

/// `JVMTI_HEAP_FILTER_CLASS_UNTAGGED`, which leaves the others out.
const TAGGED_CLASSES: jint = 0x20;

/// A JVMTI environment whose tags are apart from the agent's, and go when it does.
struct Scratch(*mut jvmtiEnv);

macro_rules! ask {
    ($scratch:expr, $function:ident($($argument:expr),*)) => {
        match (**$scratch.0).$function.map(|function| function($scratch.0, $($argument),*)) {
            Some(JVMTI_ERROR_NONE) => Ok(()),
            code => Err(Error::Jvmti { function: stringify!($function), code: code.unwrap_or_default() }),
        }
    };
}

impl Scratch {
    fn new() -> Result<Self> {
        let (vm, mut raw, mut wanted) = (vm::java_vm(), ptr::null_mut(), jvmtiCapabilities::default());
        wanted.set_can_tag_objects(1);
        // SAFETY: the pointer is null or the JVM's, the out-parameter is ours, and the structure outlives the call.
        unsafe {
            let get = vm.as_ref().and_then(|functions| (**functions).GetEnv).ok_or(Error::Missing("JVMTI"))?;
            (get(vm, &raw mut raw, JVMTI_VERSION_1_2.cast_signed()) == JNI_OK)
                .then_some(())
                .ok_or(Error::Unexpected)?;
            let scratch = Self(raw.cast());
            ask!(scratch, AddCapabilities(&raw const wanted)).map(|()| scratch)
        }
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // SAFETY: the environment is ours, and is not used again.
        let _ = unsafe { ask!(self, DisposeEnvironment()) };
    }
}

struct Census {
    most: usize,
    counts: Vec<usize>,
}

/// A class's tag is its place in the list, counted from 1. Its first instances get the negative of that.
unsafe extern "C" fn count(class_tag: jlong, _: jlong, tag: *mut jlong, _: jint, census: *mut c_void) -> jint {
    // SAFETY: the JVM passes the object's tag, and the census that it was given.
    let (tag, Census { most, counts }) = unsafe { (&mut *tag, &mut *census.cast()) };
    if let Some(count) = usize::try_from(class_tag - 1).ok().and_then(|index| counts.get_mut(index)) {
        *count += 1;
        if count <= most {
            *tag = -class_tag;
        }
    }
    0
}

impl<'e> Env<'e> {
    /// The instances of those classes that have at most `most`, the rarest first. All threads wait for it.
    pub fn rare_instances(self, classes: &[Class<'_>], most: usize) -> Result<Vec<Object<'e>>> {
        let (scratch, mut census) = (Scratch::new()?, Census { most, counts: vec![0; classes.len()] });
        let callbacks = jvmtiHeapCallbacks { heap_iteration_callback: Some(count), ..Default::default() };
        // SAFETY: the references are valid, and the structures outlive the calls.
        unsafe {
            (1..).zip(classes).try_for_each(|(tag, class)| ask!(scratch, SetTag(class.raw(), tag)))?;
            ask!(
                scratch,
                IterateThroughHeap(TAGGED_CLASSES, ptr::null_mut(), &raw const callbacks, (&raw mut census).cast())
            )?;
        }
        let mut rare: Vec<(usize, jlong)> = census.counts.into_iter().zip(1..).collect();
        rare.retain(|(count, _)| (1..=most).contains(count));
        rare.sort_unstable();
        self.expect_references(rare.iter().map(|(count, _)| count).sum());
        let mut instances = Vec::new();
        for tag in rare.into_iter().map(|(_, tag)| -tag) {
            let (mut found, mut objects) = (0, Allocation::new());
            // SAFETY: the out-parameters are ours, and get `found` new local references. Any environment can free them.
            unsafe {
                ask!(scratch, GetObjectsWithTags(1, &raw const tag, &raw mut found, objects.out(), ptr::null_mut()))?;
                instances.extend(objects.elements(found).iter().filter_map(|object| Object::owned(self, *object)));
            }
        }
        Ok(instances)
    }
}
