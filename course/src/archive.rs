//! Packing files as mappers do, under any names.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

/// A `.pak` file. Names are cut to 56 bytes.
pub fn pak(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    const HEADER_SIZE: usize = 12;
    let number = |value: usize| (value as u32).to_le_bytes();
    let (mut contents, mut directory) = (Vec::new(), Vec::new());
    for (name, bytes) in files {
        directory.extend(name.bytes().chain(std::iter::repeat(0)).take(56));
        directory.extend([number(HEADER_SIZE + contents.len()), number(bytes.as_ref().len())].as_flattened());
        contents.extend(bytes.as_ref());
    }
    [b"PACK", &number(HEADER_SIZE + contents.len())[..], &number(directory.len()), &contents, &directory].concat()
}

/// A compressed `.zip` or `.pkz` file.
///
/// # Panics
/// If two files have one name.
pub fn zip(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
    for (name, bytes) in files {
        archive.start_file(*name, options).expect("each name is given once");
        archive.write_all(bytes.as_ref()).expect("memory takes any bytes");
    }
    archive.finish().expect("memory takes any bytes").into_inner()
}
