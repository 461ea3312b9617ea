//! The JUnit extension: under JUnit's own launcher, which is quick, and in real Maven and Gradle builds.

mod activation;
mod builds;
mod companions;
mod denials;
mod grading;
mod policies;
mod results;
mod runaways;
