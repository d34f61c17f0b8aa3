use std::{ops::Index, sync::Arc};

const CHUNK: usize = 512;

/// A long list that grows without ever moving its bulk, and whose clones share that bulk.
///
/// [`Self::push`] does not allocate as long as [`Self::make_room`] is called at least every 512 pushes.
#[derive(Debug, Clone)]
pub struct Track<T> {
    /// Each exactly `CHUNK` long.
    sealed: Vec<Arc<[T]>>,
    open: Vec<T>,
}

impl<T: Copy> Track<T> {
    /// Appends an item.
    pub fn push(&mut self, item: T) {
        if self.open.len() >= 2 * CHUNK {
            self.seal_and_reserve();
        }
        self.open.push(item);
    }

    /// Does now whatever allocating the next 512 pushes would need.
    pub fn make_room(&mut self) {
        if self.open.len() >= CHUNK || self.open.capacity() < 2 * CHUNK {
            self.seal_and_reserve();
        }
    }

    fn seal_and_reserve(&mut self) {
        while self.open.len() >= CHUNK {
            self.sealed.push(self.open[..CHUNK].into());
            self.open.drain(..CHUNK);
        }
        self.open.reserve_exact(2 * CHUNK - self.open.len());
    }

    /// Empties the list and keeps the room for new items.
    pub fn clear(&mut self) {
        self.sealed.clear();
        self.open.clear();
    }

    /// Removes the first `count` items, and adjusts each of the rest.
    pub fn drop_first(&mut self, count: usize, adjust: impl FnMut(&mut T)) {
        if self.sealed.is_empty() {
            self.open.drain(..count.min(self.open.len()));
        } else {
            self.open = self.iter_from(count).copied().collect();
            self.sealed.clear();
        }
        self.open.iter_mut().for_each(adjust);
        self.make_room();
    }

    /// The number of items.
    pub fn len(&self) -> usize {
        self.sealed.len() * CHUNK + self.open.len()
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The item at an index.
    pub fn get(&self, index: usize) -> Option<&T> {
        match self.sealed.get(index / CHUNK) {
            Some(chunk) => chunk.get(index % CHUNK),
            None => self.open.get(index - self.sealed.len() * CHUNK),
        }
    }

    /// The newest item.
    pub fn last(&self) -> Option<&T> {
        self.open.last().or_else(|| self.sealed.last()?.last())
    }

    /// All items, oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> + ExactSizeIterator + Clone {
        self.iter_from(0)
    }

    /// The items from an index on.
    pub fn iter_from(&self, first: usize) -> impl DoubleEndedIterator<Item = &T> + ExactSizeIterator + Clone {
        (first..self.len()).map(|index| &self[index])
    }

    /// How many leading items satisfy `before`, by binary search: it must hold for a prefix of the list.
    pub fn partition_point(&self, before: impl Fn(&T) -> bool) -> usize {
        let whole_chunks = self.sealed.partition_point(|chunk| before(&chunk[CHUNK - 1]));
        let rest = self.sealed.get(whole_chunks).map_or(&self.open[..], |chunk| chunk);
        whole_chunks * CHUNK + rest.partition_point(before)
    }

    /// The same, reading only the items around `guess` if that is nearly right.
    pub fn partition_point_near(&self, guess: usize, before: impl Fn(&T) -> bool) -> usize {
        const STEPS: usize = 6;
        let mut point = guess.min(self.len());
        for _ in 0..STEPS {
            if self.get(point).is_some_and(&before) {
                point += 1;
            } else if point > 0 && !before(&self[point - 1]) {
                point -= 1;
            } else {
                return point;
            }
        }
        self.partition_point(before)
    }
}

impl<T> Default for Track<T> {
    fn default() -> Self {
        Self { sealed: Vec::new(), open: Vec::new() }
    }
}

impl<T: Copy> Index<usize> for Track<T> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        self.get(index).expect("the index is within the track")
    }
}

impl<T: Copy + PartialEq> PartialEq for Track<T> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<T: Copy> FromIterator<T> for Track<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut track = Self::default();
        items.into_iter().for_each(|item| track.push(item));
        track
    }
}
