//! Tests of reading policies and deciding requests. No JVM is involved.

mod errors;
mod project;
mod reading;
