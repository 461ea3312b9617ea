//! Runs the JDK's tools in one JVM, which ends with the tests.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::ffi::OsStrExt;
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, Mutex};

use crate::jdk::FAST_TOOL;
use crate::{newest_jdk, repository};

static SERVER: LazyLock<Mutex<Child>> = LazyLock::new(|| {
    let mut java = newest_jdk().tool("java");
    java.args(FAST_TOOL).arg(repository().join("integration-tests/tools/ToolServer.java"));
    Mutex::new(java.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("the newest JDK starts"))
});

/// Has the newest JDK do what `tool` says, whose paths must be absolute. It must succeed.
pub(crate) fn run_tool(tool: &Command) {
    let mut request =
        [tool.get_program()].into_iter().chain(tool.get_args()).map(OsStrExt::as_bytes).collect::<Vec<_>>().join(&0);
    request.push(b'\n');
    let mut answer = String::new();
    {
        let mut server = SERVER.lock().expect("the server is alive");
        server.stdin.as_mut().expect("it is piped").write_all(&request).expect("the server is alive");
        BufReader::new(server.stdout.as_mut().expect("it is piped")).read_line(&mut answer).expect("it answers");
    }
    assert!(answer.starts_with("0\0"), "{tool:?} failed with status {}", answer.replace('\0', "\n"));
}
