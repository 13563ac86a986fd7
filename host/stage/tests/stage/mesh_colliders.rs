//! Colliders and levels that are made from meshes.
