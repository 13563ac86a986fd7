//! Servers and clients as processes of their own, on loopback.

mod changing;
mod joining;
mod playing;
mod process;
mod relay;
