//! The catalog, on homes that each test makes.

mod commands;
mod downloads;
mod drives;
mod finding;
mod installing;
mod keeping;
mod languages;
mod order;
mod profiles;
mod saves;
mod settings;
mod sharing;
mod sorting;
mod support;
mod undoing;
