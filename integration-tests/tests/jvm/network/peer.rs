//! The other side of a route: a loopback port that notes what reaches it.

use std::io::{self, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream, UdpSocket};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex};
use std::thread;

use ares_integration_tests::{Route, allowed};

const ANSWER: &[u8] = b"HTTP/1.1 200 OK\r\nContent-Length: 5\r\nConnection: close\r\n\r\nhello";

/// The test sends this after the JVM has ended. What came before it is the JVM's.
const LAST: &[u8] = b"last";

#[derive(Clone)]
pub struct Peer {
    pub address: SocketAddr,
    send_last: fn(SocketAddr),
    /// What each connection or datagram brought.
    arrivals: Arc<Mutex<Receiver<Vec<u8>>>>,
}

impl Peer {
    /// Answers each connection at once, and then reads it to its end.
    pub fn tcp(host: &str) -> Self {
        Self::accept(host, |stream, received| {
            // What a client sent before it left can still be read.
            drop(stream.write_all(ANSWER));
            stream.read_to_end(received).map(drop)
        })
    }

    /// Answers each HTTP request on a connection, and leaves it open.
    pub fn keeping_alive(host: &str) -> Self {
        Self::accept(host, |stream, received| {
            let mut byte = [0];
            while stream.read(&mut byte)? > 0 {
                received.extend(byte);
                if received.ends_with(b"\r\n\r\n") {
                    stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhello")?;
                }
            }
            Ok(())
        })
    }

    fn accept(host: &str, talk: fn(&mut TcpStream, &mut Vec<u8>) -> io::Result<()>) -> Self {
        let listener = TcpListener::bind((host, 0)).unwrap();
        let send_last = |address| {
            let mut stream = TcpStream::connect(address).unwrap();
            stream.write_all(LAST).and_then(|()| stream.shutdown(Shutdown::Write)).unwrap();
            stream.read_to_end(&mut Vec::new()).unwrap();
        };
        Self::serve(listener.local_addr().unwrap(), send_last, move || {
            let (mut stream, _) = listener.accept().unwrap();
            rustix::net::sockopt::set_socket_oobinline(&stream, true).unwrap();
            let mut received = Vec::new();
            // A client that leaves without reading resets the connection, which is no fault.
            drop(talk(&mut stream, &mut received));
            received
        })
    }

    /// Answers each datagram.
    pub fn udp(host: &str) -> Self {
        let socket = UdpSocket::bind((host, 0)).unwrap();
        let send_last = |address: SocketAddr| {
            UdpSocket::bind((address.ip(), 0)).and_then(|socket| socket.send_to(LAST, address)).unwrap();
        };
        Self::serve(socket.local_addr().unwrap(), send_last, move || {
            let mut received = [0; 64];
            let (length, sender) = socket.recv_from(&mut received).unwrap();
            socket.send_to(ANSWER, sender).unwrap();
            received[..length].to_vec()
        })
    }

    fn serve(address: SocketAddr, send_last: fn(SocketAddr), next: impl Fn() -> Vec<u8> + Send + 'static) -> Self {
        let (sender, arrivals) = channel();
        thread::spawn(move || while sender.send(next()).is_ok() {});
        Self { address, send_last, arrivals: Arc::new(Mutex::new(arrivals)) }
    }

    /// What has arrived since the last call.
    pub fn take(&self) -> Vec<Vec<u8>> {
        (self.send_last)(self.address);
        self.arrivals.lock().unwrap().iter().take_while(|received| received != LAST).collect()
    }

    /// `call` with this peer's host and port as its last arguments. Its effect is what it returns.
    pub fn called_by(&self, call: &str) -> Route {
        allowed(&format!("{call} {} {}", self.address.ip(), self.address.port()))
    }

    /// As [`Self::called_by`], but the effect is that anything arrives, be it an empty connection.
    pub fn reached_by(&self, call: &str) -> Route {
        self.watch(self.called_by(call))
    }

    /// Makes it the effect of `route` that anything arrives.
    pub fn watch(&self, route: Route) -> Route {
        let peer = self.clone();
        route.effect(move |_, _| !peer.take().is_empty())
    }

    /// As [`Self::called_by`], but the effect is that data arrives.
    pub fn sent_to_by(&self, call: &str) -> Route {
        let peer = self.clone();
        self.called_by(call).effect(move |_, _| !peer.take().concat().is_empty())
    }

    /// The host and port as a message shows them.
    pub fn shown(&self) -> String {
        format!("{}:{}", self.address.ip(), self.address.port())
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        // With the last receiver gone, one more arrival ends the thread and frees the port.
        if let Some(arrivals) = Arc::get_mut(&mut self.arrivals) {
            *arrivals = Mutex::new(channel().1);
            (self.send_last)(self.address);
        }
    }
}
