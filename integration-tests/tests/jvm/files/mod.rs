//! The file guard.

mod class_path;
mod detours;
mod rooms;
mod temporary;
mod ways;
