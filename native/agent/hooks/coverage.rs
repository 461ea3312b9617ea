//! Compares the native methods of each JDK with the tables.
