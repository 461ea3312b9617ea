//! Reads the current thread's stack as HotSpot lays it out, which is some fifty times faster than asking JVMTI.
//!
//! It does not say what the frames are. It gives each a mark, and the same mark always stands for the same methods.

mod structs;

use std::ffi::CStr;
use std::sync::atomic::{AtomicUsize, Ordering};

use self::structs::{Structs, read, text};
use super::{Env, Field, Frame, Thread, vm};

/// The releases whose frames this has been tested with.
const RELEASES: [u32; 3] = [17, 21, 25];

const WORD: usize = size_of::<usize>();

/// Where these lie, in words below a frame pointer.
const SENDER_SP: usize = 1;
const METHOD: usize = 3;
const CALL_WRAPPER: usize = if cfg!(target_arch = "aarch64") { 8 } else { 6 };

const FREE_SEGMENT: u8 = 0xff;

static NATIVE_THREAD: Field = Field::new("java/lang/Thread", "eetop");

/// Whether the JVM has this `-XX:+` flag set, by the command line or by its own choice.
pub fn has_flag(name: &CStr) -> bool {
    Structs::of_jvm().and_then(|structs| structs.flag(name)).unwrap_or(false)
}

/// What tells one frame from others.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FrameMark {
    /// The address of its method. Once that is unloaded, a method that is loaded later may get the same.
    Interpreted(usize),
    /// A call in compiled code, with all that is inlined there: the compilation's number, and the call's offset.
    Compiled(u32, u32),
}

pub struct RawStacks {
    /// From a thread's JNI environment to its anchor, which notes its last Java frame.
    anchor_from_env: usize,
    /// The offsets of an anchor's stack pointer, program counter and frame pointer.
    anchor: [usize; 3],
    anchor_in_wrapper: usize,
    interpreter: std::ops::Range<usize>,
    /// Where a call from the JVM into Java returns to.
    call_stub: usize,
    heaps: Vec<CodeHeap>,
    blob: Blob,
    /// Where the names of [`KINDS`] were last found.
    name_addresses: [AtomicUsize; 2],
}

/// What a piece of compiled code is the code of.
#[derive(Clone, Copy)]
enum Kind {
    Java,
    Native,
}

const KINDS: [(Kind, &CStr); 2] = [(Kind::Java, c"nmethod"), (Kind::Native, c"native nmethod")];

struct CodeHeap {
    start: usize,
    /// The address of the end of its committed part, which grows.
    end_at: usize,
    segment_map: usize,
    segment_bits: u32,
}

/// Offsets in a piece of compiled code.
struct Blob {
    after_header: usize,
    name: usize,
    frame_size: usize,
    compile_id: usize,
    /// The two places that a frame returns to once it is deoptimised. From JDK 25 on they are offsets.
    deopt_handlers: [usize; 2],
    has_offsets: bool,
}

#[derive(Clone, Copy)]
struct Registers {
    sp: usize,
    pc: usize,
    fp: usize,
}

impl RawStacks {
    /// For a JVM that is up. None if anything is not as expected.
    pub fn find(env: Env<'_>) -> Option<Self> {
        let structs = RELEASES.contains(&vm::release()).then(Structs::of_jvm)??;
        let field = |holder, name| structs.field(holder, name);
        let thread = Thread::current(env).ok()?;
        let thread = usize::try_from(NATIVE_THREAD.long(&thread.carrier().unwrap_or(thread)).ok()?).ok()?;
        let env_in_thread =
            env.raw().addr().checked_sub(thread).filter(|at| Some(*at) < structs.size(c"JavaThread"))?;
        let handlers = |holder, first, second| Some([field(holder, first)?, field(holder, second)?]);
        let as_offsets = handlers(c"nmethod", c"_deopt_handler_offset", c"_deopt_mh_handler_offset");
        let as_addresses = handlers(c"CompiledMethod", c"_deopt_handler_begin", c"_deopt_mh_handler_begin");
        let (low, high) = (field(c"VirtualSpace", c"_low")?, field(c"VirtualSpace", c"_high")?);
        // SAFETY: each address is that of a static, or of a field in what one leads to. The JVM has set them all up.
        unsafe {
            let heap = |heap: usize| {
                let memory = heap + field(c"CodeHeap", c"_memory")?;
                Some(CodeHeap {
                    start: read(memory + low),
                    end_at: memory + high,
                    segment_map: read(heap + field(c"CodeHeap", c"_segmap")? + low),
                    segment_bits: read(heap + field(c"CodeHeap", c"_log2_segment_size")?),
                })
            };
            let (heaps, stubs): (usize, usize) =
                (read(field(c"CodeCache", c"_heaps")?), read(field(c"AbstractInterpreter", c"_code")?));
            let count = read::<u32>(heaps + field(c"GrowableArrayBase", c"_len")?) as usize;
            let list: usize = read(heaps + field(c"GrowableArray<int>", c"_data")?);
            let interpreter: usize = read(stubs + field(c"StubQueue", c"_stub_buffer")?);
            let [sp, pc, fp] =
                [c"_last_Java_sp", c"_last_Java_pc", c"_last_Java_fp"].map(|it| field(c"JavaFrameAnchor", it));
            Some(Self {
                anchor_from_env: field(c"JavaThread", c"_anchor")?.wrapping_sub(env_in_thread),
                anchor: [sp?, pc?, fp?],
                anchor_in_wrapper: field(c"JavaCallWrapper", c"_anchor")?,
                interpreter: interpreter
                    ..interpreter + read::<u32>(stubs + field(c"StubQueue", c"_buffer_limit")?) as usize,
                call_stub: read(field(c"StubRoutines", c"_call_stub_return_address")?),
                heaps: (0..count).map(|index| heap(read(list + index * WORD))).collect::<Option<_>>()?,
                name_addresses: [const { AtomicUsize::new(usize::MAX) }; 2],
                blob: Blob {
                    after_header: structs.size(c"HeapBlock")?,
                    name: field(c"CodeBlob", c"_name")?,
                    frame_size: field(c"CodeBlob", c"_frame_size")?,
                    compile_id: field(c"nmethod", c"_compile_id")?,
                    deopt_handlers: as_offsets.or(as_addresses)?,
                    has_offsets: as_offsets.is_some(),
                },
            })
        }
    }

    /// Whether `test` holds for every frame of the current thread. False too if one of them is of an unknown kind.
    #[inline]
    pub fn all(&self, env: Env<'_>, mut test: impl FnMut(FrameMark) -> bool) -> bool {
        // SAFETY: the thread is in native code, so its Java frames stay as they are, and so does the code that they run.
        // Each step follows the layout of the frame that the program counter shows it to be.
        unsafe {
            let mut next = self.at_anchor(env.raw().addr().wrapping_add(self.anchor_from_env));
            while let Some(Registers { sp, pc, fp }) = next {
                let (mark, caller) = if pc == self.call_stub {
                    next = self.at_anchor(read::<usize>(fp - CALL_WRAPPER * WORD) + self.anchor_in_wrapper);
                    continue;
                } else if self.interpreter.contains(&pc) {
                    let caller = Registers { sp: read(fp - SENDER_SP * WORD), pc: read(fp + WORD), fp: read(fp) };
                    (FrameMark::Interpreted(read(fp - METHOD * WORD)), caller)
                } else if let Some(method) = self.compiled_method(pc) {
                    let sp = sp + read::<u32>(method + self.blob.frame_size) as usize * WORD;
                    let caller = Registers { sp, pc: read(sp - WORD), fp: read(sp - 2 * WORD) };
                    (FrameMark::Compiled(read(method + self.blob.compile_id), (pc - method) as u32), caller)
                } else {
                    return false;
                };
                if caller.sp <= sp || !test(mark) {
                    return false;
                }
                next = Some(caller);
            }
            true
        }
    }

    /// The self-check: whether the steps lead to the outermost of the `frames` that JVMTI gives for the current thread.
    pub fn agree_with(&self, env: Env<'_>, frames: &[Frame]) -> bool {
        let mut last = None;
        let is_read = self.all(env, |mark| {
            last = Some(mark);
            true
        });
        // SAFETY: in these releases the id of a running method is the address of its address.
        let outermost = frames.last().map(|frame| FrameMark::Interpreted(unsafe { read(frame.method.id() as usize) }));
        is_read && last.is_some() && last == outermost
    }

    /// None below the outermost Java frame.
    #[inline]
    unsafe fn at_anchor(&self, anchor: usize) -> Option<Registers> {
        // SAFETY: it is an anchor of the current thread. One with no program counter has that on the stack.
        unsafe {
            let [sp, pc, fp] = self.anchor;
            let [sp, pc, fp] = [read::<usize>(anchor + sp), read(anchor + pc), read(anchor + fp)];
            (sp != 0).then(|| Registers { sp, pc: if pc == 0 { read(sp - WORD) } else { pc }, fp })
        }
    }

    /// None for a stub, and for a deoptimised frame, which no longer shows where it is.
    #[inline]
    unsafe fn compiled_method(&self, pc: usize) -> Option<usize> {
        // SAFETY: `pc` is in code that a frame runs. Each byte of the map says how far back that code's first segment is.
        unsafe {
            let heap = self.heaps.iter().find(|heap| (heap.start..read(heap.end_at)).contains(&pc))?;
            let mut segment = (pc - heap.start) >> heap.segment_bits;
            loop {
                match read::<u8>(heap.segment_map + segment) {
                    0 => break,
                    FREE_SEGMENT => return None,
                    back => segment = segment.checked_sub(back.into())?,
                }
            }
            let blob = heap.start + (segment << heap.segment_bits) + self.blob.after_header;
            let is_deoptimised = |at: &usize| match self.blob.has_offsets {
                true => pc == blob.wrapping_add_signed(read::<i32>(blob + at) as isize),
                false => pc == read::<usize>(blob + at),
            };
            let is_method = match self.kind_of(blob)? {
                Kind::Java => !self.blob.deopt_handlers.iter().any(is_deoptimised),
                Kind::Native => true,
            };
            is_method.then_some(blob)
        }
    }

    /// None for a stub. Comparing the names would take most of a step's time, so their addresses are kept.
    #[inline]
    unsafe fn kind_of(&self, blob: usize) -> Option<Kind> {
        // SAFETY: a piece of compiled code has a name that stays.
        let (address, name) = unsafe { (read::<usize>(blob + self.blob.name), || text(blob + self.blob.name)) };
        let kinds = || KINDS.iter().zip(&self.name_addresses);
        let by_name = || {
            let found = kinds().find(|((_, own), _)| name() == Some(own));
            found.inspect(|(_, known)| known.store(address, Ordering::Relaxed))
        };
        kinds().find(|(_, known)| known.load(Ordering::Relaxed) == address).or_else(by_name).map(|((kind, _), _)| *kind)
    }
}
