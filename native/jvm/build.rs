//! Under `regenerate-bindings`, writes the JVMTI bindings anew.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "regenerate-bindings")]
    regenerate_bindings();
}

#[cfg(feature = "regenerate-bindings")]
fn regenerate_bindings() {
    const OUTPUT: &str = "src/bindings.rs";
    println!("cargo::rerun-if-env-changed=JAVA_HOME");
    println!("cargo::rerun-if-changed={OUTPUT}");
    let include = format!("{}/include", std::env::var("JAVA_HOME").expect("JAVA_HOME must name a JDK 25"));
    bindgen::builder()
        .header(format!("{include}/jvmti.h"))
        .clang_args([format!("-I{include}"), format!("-I{include}/linux")])
        .allowlist_type("jvmti(Env|EventCallbacks|Capabilities)")
        .allowlist_var("JVMTI_(VERSION_1_2|THREAD_STATE_.*|CLASS_STATUS_.*)")
        // The JNI types are the `jni` crate's. `va_list` and the `__gnuc` type behind it differ between processors.
        .blocklist_file(".*/jni(_md)?\\.h")
        .blocklist_type(".*va_list.*")
        .raw_line("use jni::sys::*;")
        .prepend_enum_name(false)
        .generate_comments(false)
        .disable_header_comment()
        .layout_tests(false)
        .derive_debug(false)
        .derive_default(true)
        .generate()
        .expect("jvmti.h parses")
        .write_to_file(OUTPUT)
        .expect("the bindings are written");
}
