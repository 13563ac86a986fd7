//! A dedicated [`Server`] and a remote [`Client`] for any [`Game`](towbar_harness::Game), over QUIC.
//!
//! Each has a thread of its own for the network, so a tick never waits for the other end.
//! `docs/multiplayer.md` describes what they say to each other, and their limits.

#![forbid(unsafe_code)]

mod address;
mod client;
mod identity;
mod link;
mod network;
mod password;
mod server;
mod talk;
mod telling;
#[cfg(test)]
mod tests;
mod transport;
mod wire;

pub use address::DEFAULT_PORT;
pub use client::{Client, Destination, Ending, Status};
pub use link::Traffic;
pub use server::{Listening, Server};
pub use talk::{Heard, is_command};
