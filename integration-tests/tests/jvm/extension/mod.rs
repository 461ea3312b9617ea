//! The JUnit extension: under JUnit's own launcher, which is quick, and in real Maven and Gradle builds.

mod activation;
pub mod builds;
mod companions;
mod denials;
pub mod grading;
pub mod policies;
mod promise;
pub mod results;
pub mod runaways;
