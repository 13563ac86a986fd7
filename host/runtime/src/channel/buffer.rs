//! Bytes that are aligned for any record.

#[derive(Default)]
pub struct Buffer {
    words: Vec<u64>,
    size: usize,
}

impl Buffer {
    pub fn bytes(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.words)[..self.size]
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut bytemuck::cast_slice_mut(&mut self.words)[..self.size]
    }

    /// Returns the new bytes, for the caller to fill.
    pub fn grow(&mut self, more: usize) -> &mut [u8] {
        let start = self.size;
        self.size += more;
        self.words.resize(self.words.len().max(self.size.div_ceil(8)), 0);
        &mut self.bytes_mut()[start..]
    }

    pub fn remove_front(&mut self, size: usize) {
        self.bytes_mut().copy_within(size.., 0);
        self.size -= size;
    }
}
