//! Lists that come a page at a time.

use rusqlite::{Connection, Row};

use crate::Result;
use crate::query::{Args, Query};

/// Which part of a list to fetch. A number past the end gives the last page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Page {
    /// Counted from 1.
    pub number: u32,
    pub size: u32,
}

/// One page of a list.
#[derive(Clone, Debug, PartialEq)]
pub struct Paged<T> {
    pub rows: Vec<T>,
    /// Counted from 1.
    pub page: u32,
    /// At least 1.
    pub pages: u32,
    /// Rows on all pages.
    pub total: u32,
}

impl Page {
    /// The whole list as one page.
    pub const ALL: Self = Self::first(u32::MAX);

    /// The first `size` rows.
    pub const fn first(size: u32) -> Self {
        Self { number: 1, size }
    }

    /// This page of a list that is already in memory.
    pub fn of<T>(self, all: Vec<T>) -> Paged<T> {
        let total = all.len() as u32;
        let (size, page, pages) = self.within(total);
        let rows = all.into_iter().skip(((page - 1) * size) as usize).take(size as usize).collect();
        Paged { rows, page, pages, total }
    }

    /// The size, the number and the count of pages, for `total` rows.
    fn within(self, total: u32) -> (u32, u32, u32) {
        let size = self.size.max(1);
        let pages = total.div_ceil(size).max(1);
        (size, self.number.clamp(1, pages), pages)
    }

    /// Runs `select` for this page of `total` rows. `read` also gets each row's position in the list, from 1.
    pub(crate) fn fetch<T>(
        self,
        db: &Connection,
        total: u32,
        select: &str,
        args: Args,
        mut read: impl FnMut(&Row, u32) -> rusqlite::Result<T>,
    ) -> Result<Paged<T>> {
        let (size, page, pages) = self.within(total);
        let skipped = (page - 1) * size;
        let sql = format!("{select} LIMIT ?{} OFFSET ?{}", args.len() + 1, args.len() + 2);
        let mut position = skipped;
        let rows = db.all(&sql, &[args, &[&size, &skipped]].concat(), |row| {
            position += 1;
            read(row, position)
        })?;
        Ok(Paged { rows, page, pages, total })
    }

    /// Like [`Self::fetch`], for lists that are cheap to count by running them.
    pub(crate) fn count_and_fetch<T>(
        self,
        db: &Connection,
        select: &str,
        args: Args,
        read: impl FnMut(&Row, u32) -> rusqlite::Result<T>,
    ) -> Result<Paged<T>> {
        let total = db.value(&format!("SELECT count(*) FROM ({select})"), args)?;
        self.fetch(db, total, select, args, read)
    }
}
