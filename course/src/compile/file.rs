//! The container: IBSP version 38, a table of 19 lumps of little-endian records.

use std::collections::HashMap;

use glam::DVec3;

const LUMP_COUNT: usize = 19;

/// The lumps that we fill, by their place in the header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lump {
    Entities = 0,
    Planes = 1,
    Vertices = 2,
    Visibility = 3,
    Nodes = 4,
    Texinfo = 5,
    Faces = 6,
    Lighting = 7,
    Leafs = 8,
    LeafFaces = 9,
    LeafBrushes = 10,
    Edges = 11,
    SurfaceEdges = 12,
    Models = 13,
    Brushes = 14,
    BrushSides = 15,
    Areas = 17,
}

/// One record of a lump, built field by field.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Record(Vec<u8>);

impl Record {
    pub fn bytes(mut self, bytes: &[u8]) -> Self {
        self.0.extend(bytes);
        self
    }

    pub fn int(self, value: i32) -> Self {
        self.bytes(&value.to_le_bytes())
    }

    pub fn bits(self, value: u32) -> Self {
        self.bytes(&value.to_le_bytes())
    }

    pub fn short(self, value: i32) -> Self {
        let value = i16::try_from(value).expect("the course is too large for a BSP file");
        self.bytes(&value.to_le_bytes())
    }

    pub fn float(self, value: f64) -> Self {
        // Adding zero turns -0 into 0, so that equal values give equal records.
        self.bytes(&(value as f32 + 0.0).to_le_bytes())
    }

    pub fn vector(self, value: DVec3) -> Self {
        self.float(value.x).float(value.y).float(value.z)
    }

    pub fn short_vector(self, value: DVec3) -> Self {
        self.short(value.x as i32).short(value.y as i32).short(value.z as i32)
    }
}

/// A BSP file being filled.
#[derive(Default)]
pub struct File {
    lumps: [Vec<Record>; LUMP_COUNT],
    shared: HashMap<(Lump, Record), i32>,
}

impl File {
    /// The index that the lump's next record gets.
    pub fn next(&self, lump: Lump) -> i32 {
        self.lumps[lump as usize].len() as i32
    }

    /// Appends a record and returns its index.
    pub fn push(&mut self, lump: Lump, record: Record) -> i32 {
        self.lumps[lump as usize].push(record);
        self.next(lump) - 1
    }

    /// Like `push`, but reuses an equal record.
    pub fn share(&mut self, lump: Lump, record: Record) -> i32 {
        let key = (lump, record);
        if let Some(&index) = self.shared.get(&key) {
            return index;
        }
        let index = self.push(lump, key.1.clone());
        self.shared.insert(key, index);
        index
    }

    pub fn replace(&mut self, lump: Lump, index: i32, record: Record) {
        self.lumps[lump as usize][index as usize] = record;
    }

    pub fn into_bytes(self) -> Vec<u8> {
        let header_size = 8 + 8 * LUMP_COUNT;
        let mut header = Record::default().bytes(b"IBSP").int(38);
        let mut body = Vec::new();
        for lump in self.lumps {
            let start = body.len();
            body.extend(lump.into_iter().flat_map(|record| record.0));
            header = header.int((header_size + start) as i32).int((body.len() - start) as i32);
            body.resize(body.len().next_multiple_of(4), 0);
        }
        header.bytes(&body).0
    }
}
