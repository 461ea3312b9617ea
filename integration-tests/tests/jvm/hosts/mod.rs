//! Hosts with the libraries that real ones have.

mod endings;
mod packaging;
mod pools;
mod rolling;
mod scripts;
mod tomcat;
mod unknown;
