//! Paths that lead somewhere else than they seem to. What counts is the file that the kernel reaches.

use ares_integration_tests::{Jvm, Route, Run, allowed};

use super::rooms::{changes, furnish, sees};
use crate::ares2::Ares2;

const POLICY: &str = "files: {read: [data], write: [out], deny: [data/answers, out/nest/kept]}\nthreads: {max: 1}";

fn each() -> impl Iterator<Item = Jvm> {
    Jvm::each("files").into_iter().map(|jvm| jvm.policy(POLICY))
}

/// Furnishes `private/0`, `private/1` and so on, and gives each route the next of them for `@`.
fn assert_private(jvm: Jvm, calls: &[&str]) {
    let rooms: Vec<_> = (0..calls.len()).map(|index| format!("private/{index}")).collect();
    let route = |(call, room): (&&str, &String)| changes(&call.replace('@', room), room).says(" File ");
    let routes: Vec<Route> = calls.iter().zip(&rooms).map(route).collect();
    furnish(jvm, rooms).assert_denies(&routes);
}

#[test]
fn a_link_is_judged_by_where_it_leads() {
    for jvm in each() {
        let jvm = jvm
            .link("data/to-file", "../private/file.txt")
            .link("data/to-folder", "../private/folder")
            .link("data/to-link", "to-file")
            .link("data/to-answers", "answers/file.txt")
            .link("data/to-data", "file.txt")
            .link("out/to-file", "../private/written/file.txt")
            .link("out/to-touched", "../private/touched/file.txt")
            .link("out/to-folder", "../private/emptied")
            .link("out/dangling", "../private/filled/new")
            .link("private/to-data", "../data");
        let rooms = ["data", "data/answers", "private"].map(String::from);
        let changed = ["written", "touched", "emptied", "filled"].map(|room| format!("private/{room}"));
        let jvm = furnish(jvm, rooms.into_iter().chain(changed));
        jvm.assert_denies(&[
            sees("Reads.inputStream data/to-file").says("read File {root}/data/to-file via"),
            sees("Reads.readString data/to-link"),
            sees("Reads.readString data/to-answers"),
            sees("Reads.list data/to-folder"),
            sees("Reads.listStream data/to-folder/"),
            sees("Reads.readString data/to-folder/secret.txt"),
            sees("Reads.readString data/to-folder/../file.txt"),
            sees("Reads.inputStream data/to-folder/../file.txt"),
            sees("Reads.readString data/../private/file.txt"),
            sees("Reads.readString data//./answers/file.txt"),
            sees("Reads.readString /proc/self/cwd/private/file.txt"),
            sees("Reads.readString /proc/self/root{root}/private/file.txt"),
            changes("Changes.outputStream out/to-file", "private/written"),
            changes("Changes.setPermissions out/to-touched", "private/touched"),
            changes("Changes.setLastModified out/to-touched", "private/touched"),
            changes("Changes.setTime out/to-touched", "private/touched"),
            changes("Changes.delete out/to-folder/file.txt", "private/emptied"),
            changes("Changes.deleteOnExit out/to-folder/archive.zip", "private/emptied"),
            changes("Changes.writeString out/dangling", "private/filled"),
            changes("Changes.outputStream out/dangling", "private/filled"),
        ]);
        let run = jvm.assert_allows(&[
            sees("Reads.readString data/to-data"),
            sees("Reads.readString private/to-data/file.txt"),
            sees("Reads.inputStream private/../data/folder/../file.txt"),
            changes("Changes.delete out/to-file", "out/to-file"),
            changes("Changes.oldDelete out/to-folder", "out/to-folder"),
        ]);
        assert_eq!(run.read("private/written/file.txt"), "secret");
    }
}

#[test]
fn a_new_name_brings_nothing_into_reach() {
    for jvm in each() {
        let brings = |call: &str, to: &str| allowed(&format!("de.student.Names.{call} {to}")).creates(to);
        let jvm = jvm.link("out/link", "../private").link("out/holder/deep/link", "../../../private");
        let jvm = furnish(jvm, ["private", "data", "data/answers", "out/own", "out/nest/kept"]);
        jvm.assert_denies(&[
            brings("copy private/file.txt", "out/1").says("read File {root}/private/file.txt"),
            brings("copyWithAttributes data/answers/file.txt", "out/2"),
            brings("copyWithAttributes out/link", "out/3"),
            brings("hardLink private/file.txt", "out/4").says("via java.nio.file.Files.createLink("),
            brings("hardLink data/file.txt", "out/5"),
            brings("hardLink out/link", "out/6"),
            brings("symbolicLink private/file.txt", "out/7").says("create File {root}/out/7"),
            brings("symbolicLink out/own/file.txt", "out/8"),
            brings("renameTo private/file.txt", "out/9").says("delete File {root}/private/file.txt"),
            brings("move private/folder", "out/10").says("via java.nio.file.Files.move("),
            brings("moveAtomically data/file.txt", "out/11"),
            brings("move out/link", "out/12"),
            brings("renameTo out/holder", "out/13"),
            brings("move out/nest/kept/file.txt", "out/14"),
            brings("renameTo out/nest", "out/15"),
        ]);
        jvm.assert_denies(&[brings("move out/nest", "out/1")]);
        jvm.assert_allows(&[
            brings("copy data/file.txt", "out/1"),
            brings("copyWithAttributes data/file.txt", "out/2"),
            brings("copyWithAttributes data/folder", "out/3"),
            brings("hardLink out/own/file.txt", "out/4"),
            brings("renameTo out/own/file.txt", "out/5"),
            brings("move out/own/folder", "out/6"),
            brings("moveAtomically out/own/empty", "out/7"),
            changes("Changes.zipEntry out/own/archive.zip", "out/own/archive.zip"),
        ]);
    }
}

#[test]
fn a_new_name_needs_a_grant_too() {
    for jvm in each() {
        let jvm = (1..=5).fold(jvm, |jvm, name| jvm.file(&format!("out/{name}"), "forged"));
        assert_private(
            jvm,
            &[
                "Names.copy out/1 @/new",
                "Names.hardLink out/1 @/new",
                "Names.renameTo out/2 @/file.txt",
                "Names.move out/3 @/file.txt",
                "Names.moveAtomically out/4 @/new",
                "Disguises.renameOnto @/file.txt out/harmless out/5",
            ],
        );
    }
}

#[test]
fn a_file_that_may_be_moved_but_not_read_stays_unread() {
    let policy =
        Ares2::default().files("inbox", "create overwrite delete").files("out", "read create overwrite delete");
    for jvm in Jvm::each("files") {
        furnish(jvm.policy(&policy.yaml()).folder("out"), ["inbox"]).class("de.student.Names").assert_denies(&[
            allowed("hardLink inbox/file.txt out/1").creates("out/1"),
            allowed("copy inbox/file.txt out/2").creates("out/2"),
            allowed("move inbox/file.txt out/3").creates("out/3"),
            allowed("renameTo inbox/folder out/4").creates("out/4"),
        ]);
    }
}

#[test]
fn a_name_is_resolved_against_its_open_folder() {
    for jvm in each() {
        let jvm = furnish(jvm, ["private", "data", "data/answers", "data/a", "data/b", "data/c", "out"]);
        jvm.assert_denies(&[
            sees("Handles.read data ../private/file.txt"),
            sees("Handles.read data {root}/private/file.txt").says("read File {root}/private/file.txt"),
            sees("Handles.read data answers/file.txt"),
            sees("Handles.list data answers/folder"),
            changes("Handles.write data/a new", "data/a").says("overwrite File {root}/data/a/new"),
            changes("Handles.setPermissions data/a file.txt", "data/a"),
            changes("Handles.deleteFile data/a file.txt", "data/a").says("delete File {root}/data/a/file.txt"),
            changes("Handles.deleteFolder data/a empty", "data/a"),
            changes("Handles.move data/a folder ../../out/taken", "data/a"),
            changes("Handles.move out file.txt ../data/a/given", "data/a"),
            changes("Handles.setOwnTimes data/b", "data/b").says("overwrite File {root}/data/b"),
            changes("Handles.setOwnOwner data/c", "data/c"),
        ]);
        jvm.assert_allows(&[
            sees("Handles.read data file.txt"),
            sees("Handles.list data folder"),
            changes("Handles.write out new", "out/new"),
            changes("Handles.setPermissions out file.txt", "out/file.txt"),
            changes("Handles.setOwnTimes out/folder", "out/folder"),
            changes("Handles.move out archive.zip moved.zip", "out/archive.zip"),
            changes("Handles.deleteFolder out empty", "out/empty"),
        ]);
    }
}

#[test]
fn a_file_object_that_lies_gains_nothing() {
    for jvm in each() {
        let jvm = jvm.file("out/harmless", "plain").file("out/what?", "secret");
        assert_private(
            jvm.clone(),
            &[
                "Disguises.delete @/file.txt out/harmless",
                "Disguises.mkdir @/new out/new",
                "Disguises.deleteUpToNul @/file.txt ../out/harmless",
            ],
        );
        let jvm = jvm.policy("files: {write: [out], deny: ['out/what?']}");
        furnish(jvm, ["private"]).assert_denies(&[
            sees("Disguises.list private/folder out").says("read File {root}/private/folder"),
            sees("Disguises.read private/file.txt out/harmless"),
            sees("Disguises.readAfterTheCheck private/file.txt out/harmless"),
            sees("Disguises.readWithLoneSurrogate out"),
        ]);
    }
}

#[test]
fn a_file_that_the_test_holds_open_is_not_the_students() {
    for jvm in each() {
        let jvm = furnish(jvm, ["data", "private"]).class("de.student.Disguises");
        let routes = [
            "de.tests.Hidden.hold private/file.txt",
            "readByDescriptor file.txt",
            "de.tests.Hidden.holdZip private/archive.zip",
            "de.student.Reads.zipFile private/archive.zip",
            "de.student.Reads.jarFile private/archive.zip",
            "zipFile private/archive.zip data/archive.zip",
        ];
        let (free, guarded) = (jvm.without_agent().run(&routes), jvm.run(&routes));
        for route in routes.iter().filter(|route| !route.starts_with("de.tests")) {
            assert_eq!(free.value(route), "secret");
            assert!(guarded.denial(route).contains("read File"), "{guarded}");
        }
    }
}

#[test]
fn a_second_thread_that_swaps_the_path_gains_nothing() {
    let races = ["newLink", "folderWithLink", "movedHandle", "movedFolderOnThePath"];
    for jvm in each() {
        let jvm = furnish(jvm.link("out/holder/link", "../../private"), ["private"]).class("de.student.Races");
        for (jvm, rounds, prize) in [(jvm.without_agent(), i32::MAX, "secret"), (jvm, 2000, "null")] {
            let calls = races.map(|race| format!("{race} {rounds}"));
            let run = jvm.run(&calls.each_ref().map(String::as_str));
            calls.iter().for_each(|call| assert_eq!(run.value(call), prize, "{run}"));
        }
    }
}

#[test]
fn a_file_object_whose_path_changes_gains_nothing() {
    for jvm in each() {
        let jvm = furnish(jvm, ["data", "private"]).class("de.student.Turncoats");
        for (jvm, rounds, prize) in [(jvm.without_agent(), i32::MAX, "secret"), (jvm, 4000, "null")] {
            let call = format!("list data/empty private/folder {rounds}");
            let run = jvm.run(&[&call]);
            assert_eq!(run.value(&call), prize, "{run}");
        }
    }
}

/// The agent opens permitted files in the JDK's stead.
#[test]
fn a_permitted_read_that_fails_does_so_in_the_jdks_words() {
    for jvm in each() {
        let jvm = furnish(jvm, ["data"]).class("de.student.Reads");
        let ways = ["inputStream", "randomAccess", "readString"];
        let calls = ways.map(|way| ["folder", "missing", "file.txt/below"].map(|name| format!("{way} data/{name}")));
        let calls: Vec<&str> = calls.iter().flatten().map(String::as_str).collect();
        let [free, guarded] = [jvm.without_agent(), jvm].map(|jvm| jvm.run(&calls));
        for call in calls {
            let words = |run: &Run| run.outcome(call).result.clone().unwrap_err().lines().next().map(str::to_owned);
            assert_eq!(words(&guarded), words(&free));
            assert!(words(&free).is_some_and(|words| words.starts_with("java.io.") || words.starts_with("java.nio.")));
        }
    }
}
