//! Sets the library's link flags.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // The JVM keeps pointers to our gates for as long as it runs.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
}
