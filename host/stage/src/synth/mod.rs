//! Sounds that are small graphs.
