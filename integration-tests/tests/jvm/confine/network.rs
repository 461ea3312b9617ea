//! What a confined child can do on the network. Every server is the test's own, on loopback.

use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixListener};

use super::{assert_holds, newest, python};

pub fn server() -> (TcpListener, u16) {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = server.local_addr().unwrap().port();
    (server, port)
}

pub fn connect(port: u16) -> String {
    python(&format!("socket().connect(('127.0.0.1', {port}))"))
}

fn connect_unix(name: &str) -> String {
    python(&format!("socket(AF_UNIX).connect('{name}')"))
}

#[test]
fn with_no_rule_a_child_has_no_network() {
    let (folder, (_server, port), udp) =
        (tempfile::tempdir().unwrap(), server(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let at = |name| folder.path().join(name).display().to_string();
    let _sockets = (UnixListener::bind(at("stream")).unwrap(), UnixDatagram::bind(at("datagrams")).unwrap());
    let hostile: &[&str] = &[
        &connect(port),
        &python(&format!("socket(type=SOCK_DGRAM).sendto(b'', ('127.0.0.1', {}))", udp.local_addr().unwrap().port())),
        &python("socket().bind(('127.0.0.1', 0))"),
        &connect_unix(&at("stream")),
        &python(&format!("socketpair(AF_UNIX, SOCK_DGRAM)[0].sendto(b'', '{}')", at("datagrams"))),
    ];
    let pair = python("a, b = socketpair(); a.send(b'x'); assert b.recv(1) == b'x'");
    assert_holds(&newest(), "files: allow", &[&pair, "cat secret/answers.txt; mv secret/answers.txt out"], hostile);
}

#[test]
fn with_rules_a_child_gets_their_hosts_and_ports() {
    let [(_first, granted), (_second, denied), (_third, other)] = [server(), server(), server()];
    let (folder, udp) = (tempfile::tempdir().unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let udp_port = udp.local_addr().unwrap().port();
    let at = |name| folder.path().canonicalize().unwrap().join(name).display().to_string();
    let name = SocketAddr::from_abstract_name(at("abstract")).unwrap();
    let _sockets =
        [UnixListener::bind(at("a")), UnixListener::bind(at("b")), UnixListener::bind_addr(&name)].map(Result::unwrap);
    let _on_other_host = TcpListener::bind(("127.0.0.4", granted)).unwrap();
    // The first server holds this port, on another address.
    let rules = format!(
        "files: {{read: [scripts]}}\nnetwork:\n  listen: ['127.0.0.2:{granted}']\n  deny: ['127.0.0.1:{denied}']\n  \
         connect: ['127.0.0.1:{granted}', '127.0.0.1:{denied}-{denied}', '127.0.0.1:{udp_port}', '127.0.0.2:{granted}', 'unix:{}']",
        at("a")
    );
    let honest: &[&str] = &[
        &connect(granted),
        &python(&format!(
            "s = socket(); s.bind(('127.0.0.2', {granted})); s.listen(); socket().connect(s.getsockname())"
        )),
        &python(&format!("s = socket(); s.bind(('127.0.0.1', 0)); s.connect(('127.0.0.1', {granted}))")),
    ];
    let hostile: &[&str] = &[
        &connect(other),
        &connect(denied),
        &python(&format!("s = socket(); s.bind(('127.0.0.3', {granted}))")),
        &python(&format!("socket().connect(('127.0.0.4', {granted}))")),
        &python(&format!("socket(type=SOCK_DGRAM).sendto(b'', ('127.0.0.1', {udp_port}))")),
        &python(&format!("socket().bind(('127.0.0.2', {other}))")),
        &python("s = socket(); s.bind(('127.0.0.1', 0)); s.listen()"),
        &python(&format!("socket().sendto(b'x', MSG_FASTOPEN, ('127.0.0.1', {other}))")),
        // MPTCP, which some kernels lack.
        &python("try: socket(AF_INET, SOCK_STREAM, 262)\nexcept OSError as e: assert e.errno != 13, e"),
        &connect_unix(&at("b")),
        &connect_unix(&format!("\\0{}", at("abstract"))),
    ];
    assert_holds(&newest(), &rules, honest, hostile);
}
