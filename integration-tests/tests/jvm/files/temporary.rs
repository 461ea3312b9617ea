//! Supervised code's own temporary files need no rule, and the rest of their folder stays closed.

use ares_integration_tests::{Jvm, allowed, denied};

const CLASS: &str = "de.student.Temporaries";

#[test]
fn ones_own_temporary_files_need_no_rule() {
    for jvm in Jvm::each("files") {
        let mut routes =
            ["oldFile", "newFile", "folder", "fileTurnedFolder", "zip"].map(|it| allowed(it).says("own")).to_vec();
        routes.push(allowed("saveAs marks/saved").creates("marks/saved"));
        jvm.class(CLASS).policy("files: {write: [marks]}").assert_allows(&routes);
    }
}

#[test]
fn the_rest_of_the_temporary_folder_stays_closed() {
    for jvm in Jvm::each("files") {
        jvm.class(CLASS).file("tmp/other123456.tmp", "secret").assert_denies(&[
            denied("read tmp/other123456.tmp", "read File {root}/tmp/other123456.tmp"),
            denied("de.student.Reads.list tmp", "read File {root}/tmp"),
            denied("climb other123456.tmp", "read File {root}/tmp/other123456.tmp"),
            denied("link tmp/other123456.tmp", "overwrite File {root}/tmp/other123456.tmp"),
            denied("ownName", "create File {root}/tmp/notes1234567890.tmp"),
            denied("elsewhere marks", "create File {root}/marks/notes"),
            denied("saveAs tmp/saved", "overwrite File {root}/tmp/saved").creates("tmp/saved"),
            denied("de.tests.Scratch.file", "read File {root}/tmp/answers"),
            denied("de.tests.Scratch.folder", "read File {root}/tmp/junit"),
        ]);
    }
}

#[test]
fn a_confined_command_shares_them() {
    let jvm = Jvm::newest("files").class(CLASS).policy("commands: {allow: [[cp, '*', '*']], confine: true}");
    jvm.assert_allows(&[allowed("byChild").says("own")]);
}
