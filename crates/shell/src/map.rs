//! An ordered map whose copies share whatever they have not changed.
//!
//! Every path through a script has its own variables and files. With this map, forking a path is free, and changing,
//! comparing or merging two paths costs in proportion to how they differ, not to how much they hold.
//!
//! It is a treap ranked by each key's hash, so the same keys always make the same shape.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::rc::Rc;

#[derive(Debug)]
pub struct Map<K, V>(Option<Rc<Node<K, V>>>);

#[derive(Debug)]
struct Node<K, V> {
    entry: Rc<Entry<K, V>>,
    len: usize,
    left: Map<K, V>,
    right: Map<K, V>,
}

#[derive(Debug)]
struct Entry<K, V> {
    key: K,
    value: V,
    rank: u64,
}

impl<K: Ord + Hash + Clone, V: PartialEq> Map<K, V> {
    pub fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |node| node.len)
    }

    pub fn get<Q: Ord + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        let node = self.0.as_ref()?;
        match key.cmp(node.entry.key.borrow()) {
            Ordering::Less => node.left.get(key),
            Ordering::Equal => Some(&node.entry.value),
            Ordering::Greater => node.right.get(key),
        }
    }

    pub fn insert(&mut self, key: K, value: V) {
        self.put(key, Some(value));
    }

    /// Sets a key's value, or removes the key.
    pub fn put(&mut self, key: K, value: Option<V>) {
        let (mut left, _, right) = self.split(&key);
        if let Some(value) = value {
            let rank = BuildHasherDefault::<DefaultHasher>::default().hash_one(&key);
            left = left.join(&Self::node(&Rc::new(Entry { key, value, rank }), Self(None), Self(None)));
        }
        *self = left.join(&right);
    }

    pub fn iter(&self) -> impl Iterator<Item = (&K, &V)> {
        self.iter_from(|_| true)
    }

    pub fn keys(&self) -> impl Iterator<Item = &K> {
        self.iter().map(|(key, _)| key)
    }

    /// The entries in order, from the first whose key has `reached` the place to start.
    pub fn iter_from(&self, reached: impl Fn(&K) -> bool) -> impl Iterator<Item = (&K, &V)> {
        let (mut above, mut next) = (Vec::new(), self);
        std::iter::from_fn(move || {
            while let Some(node) = &next.0 {
                let wanted = reached(&node.entry.key);
                above.extend(wanted.then_some(node));
                next = if wanted { &node.left } else { &node.right };
            }
            let node = above.pop()?;
            next = &node.right;
            Some((&node.entry.key, &node.entry.value))
        })
    }

    /// The keys that only one of the maps has, or that have different values.
    pub fn differences(&self, other: &Self) -> Vec<K> {
        match (&self.0, &other.0) {
            (None, _) => other.keys().cloned().collect(),
            (Some(ours), Some(theirs)) if Rc::ptr_eq(ours, theirs) => Vec::new(),
            (Some(node), _) => {
                let (left, found, right) = other.split(&node.entry.key);
                let mut keys = node.left.differences(&left);
                keys.extend((found != Some(&node.entry.value)).then(|| node.entry.key.clone()));
                keys.extend(node.right.differences(&right));
                keys
            }
        }
    }

    /// Takes in the other map's entries. `both` settles a key that has a different value in each.
    pub fn merge(&mut self, other: &Self, both: impl Fn(&K, &V, &V) -> V)
    where
        V: Clone,
    {
        for key in self.differences(other) {
            if let Some(theirs) = other.get(&key) {
                let value = self.get(&key).map_or_else(|| theirs.clone(), |ours| both(&key, ours, theirs));
                self.insert(key, value);
            }
        }
    }

    fn node(entry: &Rc<Entry<K, V>>, left: Self, right: Self) -> Self {
        Self(Some(Rc::new(Node { entry: entry.clone(), len: left.len() + 1 + right.len(), left, right })))
    }

    /// What comes before the key, its value, and what comes after.
    fn split(&self, key: &K) -> (Self, Option<&V>, Self) {
        let Some(node) = &self.0 else { return (Self(None), None, Self(None)) };
        match key.cmp(&node.entry.key) {
            Ordering::Equal => (node.left.clone(), Some(&node.entry.value), node.right.clone()),
            Ordering::Less => {
                let (before, found, after) = node.left.split(key);
                (before, found, Self::node(&node.entry, after, node.right.clone()))
            }
            Ordering::Greater => {
                let (before, found, after) = node.right.split(key);
                (Self::node(&node.entry, node.left.clone(), before), found, after)
            }
        }
    }

    /// All of `after`'s keys must come after this map's.
    fn join(&self, after: &Self) -> Self {
        match (&self.0, &after.0) {
            (None, _) => after.clone(),
            (_, None) => self.clone(),
            (Some(first), Some(second)) if first.entry.rank >= second.entry.rank => {
                Self::node(&first.entry, first.left.clone(), first.right.join(after))
            }
            (_, Some(second)) => Self::node(&second.entry, self.join(&second.left), second.right.clone()),
        }
    }
}

impl<K, V> Clone for Map<K, V> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<K, V> Default for Map<K, V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: PartialEq, V: PartialEq> PartialEq for Map<K, V> {
    fn eq(&self, other: &Self) -> bool {
        let (Some(ours), Some(theirs)) = (&self.0, &other.0) else { return self.0.is_none() && other.0.is_none() };
        Rc::ptr_eq(ours, theirs)
            || (ours.len, &ours.entry.key, &ours.entry.value, &ours.left, &ours.right)
                == (theirs.len, &theirs.entry.key, &theirs.entry.value, &theirs.left, &theirs.right)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::Map;

    #[test]
    fn every_copy_agrees_with_a_plain_map() {
        let mut copies = vec![(Map::default(), BTreeMap::new())];
        for step in 0..3000_usize {
            let mixed = step.wrapping_mul(2_654_435_761) >> 7;
            let (key, value) = (mixed % 61, Some(mixed % 4).filter(|&value| value > 0));
            let (earlier, earlier_plain) = copies[step.saturating_sub(mixed % 3)].clone();
            let (mut map, mut plain) = copies[step].clone();
            map.put(key, value);
            plain.remove(&key);
            plain.extend(value.map(|value| (key, value)));

            assert_eq!((map.len(), map.get(&key)), (plain.len(), plain.get(&key)));
            assert!(map.iter_from(|&each| each >= key).eq(plain.range(key..)));
            let differing: Vec<usize> = (0..61).filter(|key| plain.get(key) != earlier_plain.get(key)).collect();
            assert_eq!(map.differences(&earlier), differing);
            assert_eq!(map == earlier, differing.is_empty());
            copies.push((map, plain));
        }
    }
}
