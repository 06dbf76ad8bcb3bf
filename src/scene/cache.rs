//! A bounded cache of values that can always be computed again.

use std::hash::Hash;

use fxhash::FxHashMap;

/// Holds at most `2 × GENERATION` values. When the young generation fills, the old one is dropped,
/// so whatever is still in use survives. The contents affect only the cost of a picture.
pub(super) struct Cache<K, V, const GENERATION: usize> {
    young: FxHashMap<K, V>,
    old: FxHashMap<K, V>,
}

impl<K: Copy + Eq + Hash, V: Clone, const GENERATION: usize> Cache<K, V, GENERATION> {
    pub(super) fn get_or_insert_with(&mut self, key: K, make: impl FnOnce() -> V) -> V {
        if let Some(value) = self.young.get(&key) {
            return value.clone();
        }
        let value = self.old.remove(&key).unwrap_or_else(make);
        if self.young.len() >= GENERATION {
            std::mem::swap(&mut self.young, &mut self.old);
            self.young.clear();
        }
        self.young.insert(key, value.clone());
        value
    }
}

impl<K, V, const GENERATION: usize> Default for Cache<K, V, GENERATION> {
    fn default() -> Self {
        Self { young: FxHashMap::default(), old: FxHashMap::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cache_stays_bounded_and_keeps_what_is_in_use() {
        let mut cache = Cache::<u32, u32, 8>::default();
        for key in 0..1000 {
            assert_eq!(cache.get_or_insert_with(0, || key), 0);
            assert_eq!(cache.get_or_insert_with(key, || key), key);
            assert!(cache.young.len() + cache.old.len() <= 16);
        }
    }
}
