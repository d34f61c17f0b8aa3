//! Reads the parts of a version 38 BSP that a server plays by.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

/// Why a BSP cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum BspError {
    /// It is in no folder or archive.
    #[error("not found in any maps folder, .pak or .pkz")]
    NotFound,
    /// It is another game's map, or no map.
    #[error("not a Quake 2 map (BSP version 38)")]
    WrongFormat,
    /// Its parts do not fit the file.
    #[error("cut short or damaged; copy it again")]
    Damaged,
    /// The system refused.
    #[error("cannot be read: {0}")]
    Io(io::Error),
}

impl From<io::Error> for BspError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::Damaged,
            _ => Self::Io(error),
        }
    }
}

pub(crate) trait ReadSeek: Read + Seek {}
impl<T: Read + Seek> ReadSeek for T {}

/// An open BSP. Lumps are read when asked for.
pub(crate) struct Bsp {
    reader: Box<dyn ReadSeek>,
    /// The bytes of the reader that are this map: an archive holds more.
    extent: Range<u64>,
    directory: [[u8; 8]; LUMPS],
    /// Q2PRO's `QBSP` variant, whose 16-bit fields are 32 bits wide.
    wide: bool,
}

const LUMPS: usize = 19;
pub(crate) const MODEL_SIZE: usize = 48;

#[derive(Clone, Copy)]
pub(crate) enum Lump {
    Entities = 0,
    Planes = 1,
    Vertices = 2,
    Nodes = 4,
    TexInfo = 5,
    Faces = 6,
    Lighting = 7,
    Leafs = 8,
    LeafBrushes = 10,
    Edges = 11,
    FaceEdges = 12,
    Models = 13,
    Brushes = 14,
    BrushSides = 15,
    AreaPortals = 18,
}

impl Bsp {
    pub(crate) fn open(mut reader: Box<dyn ReadSeek>, extent: Range<u64>) -> Result<Self, BspError> {
        reader.seek(SeekFrom::Start(extent.start))?;
        let mut magic = [0; 8];
        reader.read_exact(&mut magic)?;
        let wide = match &magic {
            b"IBSP\x26\0\0\0" => false,
            b"QBSP\x26\0\0\0" => true,
            _ => return Err(BspError::WrongFormat),
        };
        let mut directory = [[0; 8]; LUMPS];
        reader.read_exact(directory.as_flattened_mut())?;
        let bsp = Self { reader, extent, directory, wide };
        // The last lump is unused, and compilers leave junk in its entry.
        let fits = |lump| bsp.span(lump).is_empty() || bsp.span(lump).end <= bsp.extent.end;
        (0..LUMPS).filter(|&lump| lump != 16).all(fits).then_some(bsp).ok_or(BspError::Damaged)
    }

    pub(crate) fn entity_text(&mut self) -> Result<Vec<u8>, BspError> {
        let mut text = self.read(Lump::Entities)?;
        text.truncate(text.iter().position(|&byte| byte == 0).unwrap_or(text.len()));
        Ok(text)
    }

    pub(crate) fn is_wide(&self) -> bool {
        self.wide
    }

    /// The world and its inline models.
    pub(crate) fn model_count(&self) -> u32 {
        let span = self.span(Lump::Models as usize);
        ((span.end - span.start) / MODEL_SIZE as u64) as u32
    }

    /// The records of its area portal lump. An engine stops at a portal number beyond them.
    pub(crate) fn area_portals(&self) -> usize {
        let span = self.span(Lump::AreaPortals as usize);
        ((span.end - span.start) / 8) as usize
    }

    /// Feeds `hasher` all that traces can tell, and nothing that is only drawn: textures, light, visibility.
    pub(crate) fn hash_collision(&mut self, hasher: &mut blake3::Hasher) -> Result<(), BspError> {
        // For each lump: the size of a record, and the bytes of it that matter.
        let narrow = (28, 28, 4);
        let (node, leaf, leaf_brushes) = if self.wide { (44, 52, 8) } else { narrow };
        let parts = [
            (Lump::Planes, 20, 0..16),
            (Lump::Nodes, node, 0..12),
            (Lump::Leafs, leaf, 0..4),
            (Lump::Leafs, leaf, leaf - leaf_brushes..leaf),
            (Lump::LeafBrushes, 1, 0..1),
            (Lump::Models, MODEL_SIZE, 0..40),
            (Lump::Brushes, 12, 0..12),
        ];
        for (lump, size, fields) in parts {
            let bytes = self.read(lump)?;
            let kept: Vec<u8> = bytes.chunks_exact(size).flat_map(|record| &record[fields.clone()]).copied().collect();
            hasher.update(&(kept.len() as u64).to_le_bytes()).update(&kept);
        }
        hasher.update(&self.brush_sides()?);
        Ok(())
    }

    /// Each side's plane, and whether it is slick or sky. Its texture's number would change with any retexturing.
    fn brush_sides(&mut self) -> Result<Vec<u8>, BspError> {
        const SLICK_OR_SKY: u8 = 0x2 | 0x4;
        let textures = self.read(Lump::TexInfo)?;
        let flags: Vec<u8> = textures.chunks_exact(76).map(|texture| texture[32] & SLICK_OR_SKY).collect();
        let width = if self.wide { 4 } else { 2 };
        let mut sides = Vec::new();
        for side in self.read(Lump::BrushSides)?.chunks_exact(2 * width) {
            let (plane, texture) = side.split_at(width);
            sides.extend(plane);
            sides.push(flags.get(little_endian(texture) as usize).copied().unwrap_or(0));
        }
        Ok(sides)
    }

    fn span(&self, lump: usize) -> Range<u64> {
        let (offset, len) = self.directory[lump].split_at(4);
        let start = self.extent.start + little_endian(offset);
        start..start + little_endian(len)
    }

    pub(crate) fn read(&mut self, lump: Lump) -> Result<Vec<u8>, BspError> {
        let span = self.span(lump as usize);
        let mut bytes = vec![0; (span.end - span.start) as usize];
        self.reader.seek(SeekFrom::Start(span.start))?;
        self.reader.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}

/// An unsigned number of any width up to 8 bytes.
pub(crate) fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte))
}
