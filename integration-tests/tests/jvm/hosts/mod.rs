//! Hosts with the libraries that real ones have.

mod budgets;
mod endings;
mod operating;
mod packaging;
mod pools;
mod rolling;
mod scripts;
mod tasks;
mod tomcat;
mod unknown;
