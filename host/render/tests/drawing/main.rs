//! What is really drawn, on whichever adapter the computer has.

mod gltf;
mod lettering;
mod lighting;
mod square;
