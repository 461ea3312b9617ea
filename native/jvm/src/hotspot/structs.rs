//! The layout of HotSpot's own structures, which it exports for debuggers and profilers.

use std::collections::HashMap;
use std::ffi::{CStr, c_char};

use crate::vm;

pub struct Structs {
    /// The offset of each `Type::field`, or its address if it is static.
    fields: HashMap<(&'static CStr, &'static CStr), usize>,
    sizes: HashMap<&'static CStr, usize>,
}

/// # Safety
/// There is a `T` at that address.
pub unsafe fn read<T: Copy>(address: usize) -> T {
    // SAFETY: the caller's promise. The JVM may change some of these meanwhile, each as a whole.
    unsafe { std::ptr::with_exposed_provenance::<T>(address).read_volatile() }
}

/// The word that the JVM exports under that name.
fn exported(name: &str) -> Option<usize> {
    let name = std::ffi::CString::new(format!("gHotSpotVM{name}")).ok()?;
    let mut info = std::mem::MaybeUninit::<libc::Dl_info>::zeroed();
    // SAFETY: the JVM's table of functions lies in its library, which is loaded for good. Each of these names is a word.
    unsafe {
        (libc::dladdr((*vm::java_vm()).cast(), info.as_mut_ptr()) != 0).then_some(())?;
        let library = libc::dlopen(info.assume_init().dli_fname, libc::RTLD_LAZY | libc::RTLD_NOLOAD);
        let found = if library.is_null() { library } else { libc::dlsym(library, name.as_ptr()) };
        (!found.is_null()).then(|| read(found.expose_provenance()))
    }
}

/// The addresses of the entries of `Struct` or `Type`, each with its type's name.
fn entries(table: &str) -> Option<impl Iterator<Item = (usize, &'static CStr)>> {
    let (first, stride) = (exported(&format!("{table}s"))?, exported(&format!("{table}EntryArrayStride"))?);
    let name_at = exported(&format!("{table}EntryTypeNameOffset"))?;
    // SAFETY: the table ends with an entry that has no name.
    Some((first..).step_by(stride).map_while(move |entry| Some((entry, unsafe { text(entry + name_at) }?))))
}

/// # Safety
/// At that address is null, or the address of a C string that stays.
pub unsafe fn text(address: usize) -> Option<&'static CStr> {
    // SAFETY: the caller's promise.
    unsafe { Some(read::<*const c_char>(address)).filter(|it| !it.is_null()).map(|it| CStr::from_ptr(it)) }
}

impl Structs {
    pub fn of_jvm() -> Option<Self> {
        let [name, is_static, offset, address] =
            ["FieldName", "IsStatic", "Offset", "Address"].map(|part| exported(&format!("StructEntry{part}Offset")));
        let (name, is_static, offset, address, size) =
            (name?, is_static?, offset?, address?, exported("TypeEntrySizeOffset")?);
        // SAFETY: an entry has those parts at those offsets.
        unsafe {
            let place = |entry: usize| read(entry + if read::<i32>(entry + is_static) == 0 { offset } else { address });
            let fields =
                entries("Struct")?.filter_map(|(entry, holder)| Some(((holder, text(entry + name)?), place(entry))));
            let sizes = entries("Type")?.map(|(entry, name)| (name, read(entry + size)));
            Some(Self { fields: fields.collect(), sizes: sizes.collect() })
        }
    }

    pub fn field(&self, holder: &'static CStr, name: &'static CStr) -> Option<usize> {
        self.fields.get(&(holder, name)).copied()
    }

    /// The value of a flag that is a `bool`.
    pub fn flag(&self, name: &CStr) -> Option<bool> {
        let [table, count, name_at, value_at] =
            [c"flags", c"numFlags", c"_name", c"_addr"].map(|it| self.field(c"JVMFlag", it));
        let (name_at, value_at) = (name_at?, value_at?);
        // SAFETY: the table has that many entries, each with a name and the address of a value of at least one byte.
        unsafe {
            let mut flags = (read::<usize>(table?)..).step_by(self.size(c"JVMFlag")?).take(read(count?));
            flags.find(|flag| text(flag + name_at) == Some(name)).map(|flag| read::<u8>(read(flag + value_at)) != 0)
        }
    }

    pub fn size(&self, name: &'static CStr) -> Option<usize> {
        self.sizes.get(name).copied()
    }
}
