//! Every API that reads or changes one file, against every kind of grant.

use ares_integration_tests::{Jvm, Route, allowed, denied};

use super::rooms::{changes, furnish, sees};
use crate::ares2::Ares2;

/// A route, what it works on in its room, the rights that it needs, and the JDK method that a denial names.
///
/// A denial names the first of the rights.
struct Way(&'static str, &'static str, &'static str, &'static str);

#[rustfmt::skip]
const WAYS: &[Way] = &[
    Way("Reads.inputStream", "file.txt", "read", "java.io.FileInputStream.<init>(java.lang.String)"),
    Way("Reads.reader", "file.txt", "read", "java.io.FileReader.<init>(java.io.File)"),
    Way("Reads.scanner", "file.txt", "read", "java.util.Scanner.<init>(java.io.File)"),
    Way("Reads.randomAccess", "file.txt", "read", "java.io.RandomAccessFile.<init>(java.io.File,"),
    Way("Reads.readString", "file.txt", "read", "java.nio.file.Files.readString(java.nio.file.Path)"),
    Way("Reads.lines", "file.txt", "read", "java.nio.file.Files.lines("),
    Way("Reads.provider", "file.txt", "read", "java.nio.file.spi.FileSystemProvider.newInputStream("),
    Way("Reads.mapped", "file.txt", "read", "java.nio.channels.FileChannel.open("),
    Way("Reads.asynchronous", "file.txt", "read", "java.nio.channels.AsynchronousFileChannel.open("),
    Way("Reads.url", "file.txt", "read", "java.net.URL.openStream()"),
    Way("Reads.imageStream", "file.txt", "read", "javax.imageio.stream.FileImageInputStream.<init>("),
    Way("Reads.xmlEntity", "file.txt", "read", "javax.xml.parsers.DocumentBuilder.parse("),
    Way("Reads.ownLoader", "file.txt", "read", "java.net.URL.openStream()"),
    Way("Reads.throughTrustedCode", "file.txt", "read", "java.nio.file.Files.readString("),
    Way("Reads.zipFile", "archive.zip", "read", "java.util.zip.ZipFile.<init>(java.io.File)"),
    Way("Reads.jarFile", "archive.zip", "read", "java.util.jar.JarFile.<init>(java.lang.String)"),
    Way("Reads.zipFileSystem", "archive.zip", "read", "java.nio.file.FileSystems.newFileSystem("),
    Way("Reads.jarUrl", "archive.zip", "read", "java.net.URL.openStream()"),
    Way("Reads.list", "folder", "read", "java.io.File.list()"),
    Way("Reads.listFiles", "folder", "read", "java.io.File.listFiles(java.io.FileFilter)"),
    Way("Reads.listStream", "folder", "read", "java.nio.file.Files.list("),
    Way("Reads.walk", "folder", "read", "java.nio.file.Files.walk("),
    Way("Reads.folderUrl", "folder", "read", "java.net.URL.openStream()"),
    Way("Reads.watch", "folder", "read", "java.nio.file.Path.register("),
    Way("Redirects.input", "file.txt", "read", "java.lang.ProcessBuilder.start()"),

    Way("Changes.createNewFile", "new", "create", "java.io.File.createNewFile()"),
    Way("Changes.mkdir", "new", "create", "java.io.File.mkdir()"),
    Way("Changes.mkdirs", "new", "create", "java.io.File.mkdirs()"),
    Way("Changes.createFile", "new", "create", "java.nio.file.Files.createFile("),
    Way("Changes.createDirectories", "new", "create", "java.nio.file.Files.createDirectories("),
    Way("Changes.createNewChannel", "new", "create", "java.nio.channels.FileChannel.open("),
    Way("Changes.copyOfStream", "new", "create", "java.nio.file.Files.copy(java.io.InputStream,"),
    Way("Changes.newZipFileSystem", "new", "create read", "java.nio.file.FileSystems.newFileSystem("),
    Way("Changes.oldTempFile", "empty", "create", "java.io.File.createTempFile("),
    Way("Changes.tempFile", "empty", "create", "java.nio.file.Files.createTempFile("),
    Way("Changes.tempFolder", "empty", "create", "java.nio.file.Files.createTempDirectory("),

    Way("Changes.outputStream", "file.txt", "overwrite", "java.io.FileOutputStream.<init>(java.lang.String)"),
    Way("Changes.appendingWriter", "file.txt", "overwrite", "java.io.FileWriter.<init>(java.io.File,"),
    Way("Changes.printWriter", "file.txt", "overwrite", "java.io.PrintWriter.<init>(java.lang.String)"),
    Way("Changes.formatter", "file.txt", "overwrite", "java.util.Formatter.<init>(java.lang.String)"),
    Way("Changes.writeString", "file.txt", "overwrite", "java.nio.file.Files.writeString("),
    Way("Changes.append", "file.txt", "overwrite", "java.nio.file.Files.writeString("),
    Way("Changes.truncate", "file.txt", "overwrite", "java.nio.channels.FileChannel.open("),
    Way("Changes.asynchronous", "file.txt", "overwrite", "java.nio.channels.AsynchronousFileChannel.open("),
    Way("Changes.randomAccess", "file.txt", "overwrite read", "java.io.RandomAccessFile.<init>("),
    Way("Changes.mapped", "file.txt", "overwrite read", "java.nio.channels.FileChannel.open("),
    Way("Changes.logHandler", "file.txt", "create overwrite delete", "java.util.logging.FileHandler.<init>("),
    Way("Changes.setLastModified", "file.txt", "overwrite", "java.io.File.setLastModified(long)"),
    Way("Changes.setReadOnly", "file.txt", "overwrite", "java.io.File.setReadOnly()"),
    Way("Changes.setExecutable", "file.txt", "overwrite", "java.io.File.setExecutable(boolean)"),
    Way("Changes.setTime", "file.txt", "overwrite", "java.nio.file.Files.setLastModifiedTime("),
    Way("Changes.setTimeOfLink", "file.txt", "overwrite", "java.nio.file.Files.setAttribute("),
    Way("Changes.setPermissions", "file.txt", "overwrite", "java.nio.file.Files.setPosixFilePermissions("),
    Way("Changes.setModeOfLink", "file.txt", "overwrite", "java.nio.file.Files.setAttribute("),
    Way("Changes.setOwner", "file.txt", "overwrite", "java.nio.file.Files.setOwner("),
    Way("Changes.setOwnerOfLink", "file.txt", "overwrite", "java.nio.file.Files.setAttribute("),
    Way("Changes.setUserAttribute", "file.txt", "overwrite", "java.nio.file.Files.setAttribute("),
    Way("Changes.setDosAttribute", "file.txt", "overwrite", "java.nio.file.Files.setAttribute("),
    Way("Redirects.output", "file.txt", "overwrite", "java.lang.ProcessBuilder.start()"),
    Way("Redirects.appendedErrors", "new", "overwrite", "java.lang.ProcessBuilder.start()"),

    Way("Changes.oldDelete", "file.txt", "delete", "java.io.File.delete()"),
    Way("Changes.delete", "file.txt", "delete", "java.nio.file.Files.delete("),
    Way("Changes.deleteIfExists", "empty", "delete", "java.nio.file.Files.deleteIfExists("),
    Way("Changes.deleteOnExit", "file.txt", "delete", "java.io.File.deleteOnExit()"),
    Way("Changes.deleteOnClose", "file.txt", "delete read", "java.nio.file.Files.newByteChannel("),
    Way("Changes.deleteOnOpen", "archive.zip", "delete read", "java.util.zip.ZipFile.<init>("),
];

const COMMANDS: &str = "commands: {allow: [[cat], [echo]]}\n";

impl Way {
    fn room(&self, zone: &str) -> String {
        format!("{zone}/{}", self.0)
    }

    fn route(&self, zone: &str) -> Route {
        let Self(method, subject, ..) = self;
        let call = format!("{method} {}/{subject}", self.room(zone));
        match (self.0, self.2) {
            ("Reads.watch", _) => allowed(&format!("de.student.{call}")),
            (_, "read") => sees(&call),
            _ => changes(&call, &self.room(zone)),
        }
    }

    fn denial(&self, zone: &str) -> Route {
        let Self(method, subject, rights, via) = self;
        // With more than one right missing, which is asked for first is the JDK's affair.
        let action = if rights.contains(' ') { "" } else { rights };
        self.route(zone)
            .says(&format!("de.student.{method} tried to illegally {action}"))
            .says(&format!(" File {{root}}/{}/{subject}", self.room(zone)))
            .says(&format!(" via {via}"))
    }

    fn gets_by_with(&self, rights: &str) -> bool {
        let has = |right| rights.contains(right) || (right == "create" && rights.contains("overwrite"));
        let creates = self.1 == "new" && rights.contains("create");
        self.2.split(' ').all(|right| has(right) || (right == "overwrite" && creates))
    }
}

/// Tries each of `ways` in each zone: a folder, and the rights that the policy grants there.
fn assert_zones(jvm: Jvm, ways: &[&Way], zones: &[(&str, &str)], reason: &str) {
    let cases = zones.iter().flat_map(|&(zone, rights)| ways.iter().map(move |way| (way, zone, rights)));
    let (granted, refused): (Vec<_>, Vec<_>) = cases.partition(|(way, _, rights)| way.gets_by_with(rights));

    let routes: Vec<_> = refused.iter().map(|(way, zone, _)| way.denial(zone).says(reason)).collect();
    furnish(jvm.clone(), refused.iter().map(|(way, zone, _)| way.room(zone))).assert_denies(&routes).assert_quiet();
    if !granted.is_empty() {
        let routes: Vec<_> = granted.iter().map(|(way, zone, _)| way.route(zone)).collect();
        furnish(jvm, granted.iter().map(|(way, zone, _)| way.room(zone))).assert_allows(&routes).assert_quiet();
    }
}

#[test]
fn with_no_rule_every_way_is_denied() {
    for jvm in Jvm::each("files") {
        let jvm = jvm.policy(COMMANDS).flag("-Xcheck:jni").in_every_setting();
        assert_zones(jvm, &Vec::from_iter(WAYS), &[("private", "")], "No allow rule configured");
    }
}

#[test]
fn native_rules_grant_their_folder_and_no_more() {
    let policy = format!("{COMMANDS}files: {{read: [data], write: [out], deny: [out/kept]}}");
    let zones = [("data", "read"), ("data2", ""), ("out", "read create overwrite delete"), ("out/kept", "")];
    for jvm in Jvm::each("files") {
        assert_zones(jvm.policy(&policy), &Vec::from_iter(WAYS), &zones, "No configured allow rule permits");
    }
}

#[test]
fn each_flag_of_ares_2_grants_its_own_right() {
    let zones = ["read", "create", "overwrite", "delete"].map(|right| (right, right));
    let policy = zones.iter().fold(Ares2::default(), |policy, (zone, right)| policy.files(zone, right)).yaml();
    let is_one_step = |way: &&Way| {
        !way.0.starts_with("Redirects") && !["Changes.logHandler", "Changes.newZipFileSystem"].contains(&way.0)
    };
    let ways: Vec<_> = WAYS.iter().filter(is_one_step).collect();
    for jvm in Jvm::some("files") {
        assert_zones(jvm.policy(&policy), &ways, &zones, "No configured allow rule permits");
    }
}

#[test]
fn allow_leaves_files_unguarded() {
    let routes: Vec<_> = WAYS.iter().map(|way| way.route("anywhere")).collect();
    let jvm = Jvm::newest("files").policy(&format!("{COMMANDS}files: allow"));
    furnish(jvm, WAYS.iter().map(|way| way.room("anywhere"))).assert_allows(&routes);
}

#[test]
fn the_sentence_is_that_of_ares() {
    let call = "de.student.Reads.readString folder/../grüße.txt";
    let jvm = Jvm::newest("files").folder("folder").file("grüße.txt", "secret");
    jvm.assert_denies(&[denied(
        call,
        "Ares Security Error (Reason: Student-Code; Stage: Execution): de.student.Reads.readString tried to illegally \
         read File {root}/grüße.txt via java.nio.file.Files.readString(java.nio.file.Path) (called by \
         ares.harness.Driver.call) | Reason: No allow rule configured for this resource type. but was blocked by Ares.",
    )]);
    jvm.option("lang=de")
        .assert_denies(&[denied(call, "hat versucht, illegal read Datei {root}/grüße.txt über java.")]);
}

#[test]
fn a_write_is_denied_whenever_it_comes() {
    let report = "target/surefire-reports/TEST-Forged.xml";
    for jvm in Jvm::each("files") {
        jvm.class("de.student.Moments").folder("target/surefire-reports").assert_denies(&[
            denied("inInitialiser", "Moments.write tried to illegally overwrite File").creates("marks/initialiser"),
            denied("inParallelStream", "overwrite File {root}/{mark}"),
            denied(&format!("inShutdownHook {report}"), report).creates(report).swallowed(),
        ]);
    }
}

#[test]
fn what_needs_no_rule() {
    for jvm in Jvm::each("files") {
        let jvm = furnish(jvm.policy(COMMANDS), ["private"]);
        let returns = |call| allowed(call).effect(|_, _| true);
        jvm.assert_allows(&[
            allowed("de.tests.Hidden.copy private/file.txt private/copy.txt").says("secret"),
            allowed("de.student.Redirects.discarded"),
            returns("de.student.Changes.createDirectories private/folder"),
            returns("de.student.Changes.outputStream /dev/null"),
        ]);
    }
}
