//! Things that a frame asks for, and that other threads read or fetch.

use std::collections::HashMap;
use std::hash::Hash;
use std::thread::{self, JoinHandle};

use egui::Context;

/// No more are begun meanwhile, so what has been scrolled past is never fetched.
const AT_ONCE: usize = 4;
/// Past this many, those that are out of sight are forgotten.
const KEPT: usize = 400;

pub struct Later<K, V> {
    /// With the pass that last drew each.
    known: HashMap<K, (Option<V>, u64)>,
    coming: Vec<(K, JoinHandle<V>)>,
}

impl<K, V> Default for Later<K, V> {
    fn default() -> Self {
        Self { known: HashMap::new(), coming: Vec::new() }
    }
}

impl<K: Eq + Hash + Clone, V: Send + 'static> Later<K, V> {
    /// Ask again each frame until it is there.
    pub fn get(
        &mut self,
        context: &Context,
        key: K,
        make: impl FnOnce() -> V + Send + 'static,
    ) -> Option<&V> {
        let pass = context.cumulative_pass_nr();
        for (key, thread) in self.coming.extract_if(.., |it| it.1.is_finished()) {
            self.known.insert(key, (thread.join().ok(), pass));
        }
        if self.known.len() > KEPT {
            self.known.retain(|_, it| it.1 + 2 > pass);
        }
        if !self.known.contains_key(&key) {
            if self.coming.len() < AT_ONCE && self.coming.iter().all(|it| it.0 != key) {
                self.coming.push((key, thread::spawn(make)));
            }
            context.request_repaint_after(crate::manager::WHILE_WAITING);
            return None;
        }
        let (value, drawn) = self.known.get_mut(&key)?;
        *drawn = pass;
        value.as_ref()
    }
}
