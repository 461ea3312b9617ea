//! The JUnit extension: under JUnit's own launcher, which is quick, and in real Maven and Gradle builds.

mod activation;
mod apis;
mod ares1;
mod budgets;
pub mod builds;
mod companions;
mod denials;
mod graders;
pub mod grading;
mod junit4;
mod laptops;
mod layers;
mod messages;
pub mod policies;
mod programs;
mod promise;
pub mod results;
pub mod runaways;
mod temp_dir;
