//! Starts real JVMs for the tests.
