//! A JDK whose natives differ from those that the agent knows, made by patching one class.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use ares_integration_tests::{Jvm, Run, succeed};

/// The JDK with a preferences class that has these natives, and calls a `chmod` of three parameters.
fn patched(jvm: Jvm, natives: &str) -> Jvm {
    let source = format!(
        "package java.util.prefs;
         public final class FileSystemPreferences {{
             static {{ jdk.internal.loader.BootLoader.loadLibrary(\"prefs\"); }}
             private FileSystemPreferences() {{}}
             public static int lockDown() {{ return chmod(\"victim\", 0400, 0); }}
             private static native int chmod(String path, int mode, int novel);
             {natives}
         }}"
    );
    let export = "--add-exports=java.base/jdk.internal.loader=java.prefs";
    let jdk = jvm.jdk;
    jvm.class("de.student.Novel")
        .file("victim", "")
        .file("patch/FileSystemPreferences.java", source)
        .prepare(move |root| {
            let flags = ["-Xlint:all", "-Werror", "--patch-module=java.prefs=patch", export, "-d", "patched"];
            succeed(jdk.tool("javac").current_dir(root).args(flags).arg("patch/FileSystemPreferences.java"));
        })
        .flag("--patch-module=java.prefs=patched")
        .flag(export)
}

fn is_locked_down(run: &Run) -> bool {
    fs::metadata(run.root.join("victim")).unwrap().permissions().mode() & 0o777 == 0o400
}

#[test]
fn an_unknown_native_is_named_and_denied() {
    let known = "private static native int chmod(String path, int mode);
                 private static native int[] lockFile0(String path, int mode, boolean shared);";
    let jvm = patched(Jvm::newest("unknown-jdk"), known).policy("files: allow");
    assert!(is_locked_down(&jvm.without_agent().run(&["changeMode"])));

    let run = jvm.run(&["changeMode"]);
    assert!(!is_locked_down(&run));
    assert!(run.denial("changeMode").contains("use Native Code java.util.prefs.FileSystemPreferences.chmod"));
    assert!(run.stderr.contains("does not know"), "{}", run.stderr);
    assert!(run.stderr.contains("FileSystemPreferences.chmod(Ljava/lang/String;II)I"), "{}", run.stderr);
}

#[test]
fn a_missing_gate_stops_the_jvm_with_its_name() {
    let jvm = patched(Jvm::newest("unknown-jdk"), "private static native int chmod(String path, int mode);");
    let run = jvm.run(&["changeMode"]);
    assert!(!is_locked_down(&run));
    assert_eq!(run.status, Some(1));
    assert!(
        run.stderr.contains("lacks the native method java/util/prefs/FileSystemPreferences.lockFile0"),
        "{}",
        run.stderr
    );
}
