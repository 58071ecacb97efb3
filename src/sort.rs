//! Stable sorting with one copy of the algorithm. The standard methods are compiled anew for each type and closure,
//! which added over 200 kB to the page's wasm.

use std::cmp::Ordering;

pub(crate) trait Sort<T> {
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }

    /// Works out each key once.
    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> Sort<T> for [T] {
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        let sources = sorted_places(self.len(), &mut |a, b| compare(&self[a], &self[b]));
        arrange(sources, &mut |a, b| self.swap(a, b));
    }

    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<_> = self.iter().map(key).collect();
        arrange(sorted_places(keys.len(), &mut |a, b| keys[a].cmp(&keys[b])), &mut |a, b| self.swap(a, b));
    }
}

/// The entries of a map by key. A `BTreeMap` would add its whole implementation again for each type.
pub(crate) fn ordered<K: Ord, V>(map: impl IntoIterator<Item = (K, V)>) -> Vec<(K, V)> {
    let mut entries: Vec<_> = map.into_iter().collect();
    entries.order_by(|a, b| a.0.cmp(&b.0));
    entries
}

/// The values of a map, by key.
pub(crate) fn ordered_values<K: Ord, V>(map: impl IntoIterator<Item = (K, V)>) -> Vec<V> {
    ordered(map).into_iter().map(|(_, value)| value).collect()
}

/// Each item once, in order.
pub(crate) fn distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.order();
    items.dedup();
    items
}

#[inline(never)]
fn sorted_places(length: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places: Vec<_> = (0..length).collect();
    places.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    places
}

/// Brings the item at `sources[place]` to each `place`, one cycle of the permutation at a time.
#[inline(never)]
fn arrange(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut place = start;
        while sources[place] != start {
            let source = std::mem::replace(&mut sources[place], place);
            if source == place {
                break;
            }
            swap(place, source);
            place = source;
        }
        sources[place] = place;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn agrees_with_the_standard_stable_sort(mut items: Vec<(u8, u8)>) {
            let (mut expected, mut by_key) = (items.clone(), items.clone());
            expected.sort_by_key(|item| item.0 % 8);
            by_key.order_by_key(|item| item.0 % 8);
            items.order_by(|a, b| (a.0 % 8).cmp(&(b.0 % 8)));
            assert_eq!((&items, &by_key), (&expected, &expected));
        }
    }
}
