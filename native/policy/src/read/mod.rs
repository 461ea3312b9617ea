//! Reads a policy file in any of the three formats.
