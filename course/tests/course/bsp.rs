//! Just enough of a BSP reader to ask what is where.

pub struct Bsp(pub Vec<u8>);

pub fn int(record: &[u8], offset: usize) -> i32 {
    i32::from_le_bytes(record[offset..offset + 4].try_into().unwrap())
}

pub fn float(record: &[u8], offset: usize) -> f32 {
    f32::from_bits(int(record, offset) as u32)
}

impl Bsp {
    pub fn lump(&self, number: usize) -> &[u8] {
        let (offset, length) = (int(&self.0, 8 + 8 * number), int(&self.0, 12 + 8 * number));
        &self.0[offset as usize..][..length as usize]
    }

    pub fn entities(&self) -> String {
        String::from_utf8_lossy(self.lump(0)).into_owned()
    }

    /// The contents of a model's leaf at a point.
    pub fn contents(&self, model: usize, point: [f32; 3]) -> u32 {
        let mut cell = int(self.lump(13), 48 * model + 36);
        while cell >= 0 {
            let node = &self.lump(4)[28 * cell as usize..];
            let plane = &self.lump(1)[20 * int(node, 0) as usize..];
            let along: f32 = (0..3).map(|axis| float(plane, 4 * axis) * point[axis]).sum();
            cell = int(node, if along >= float(plane, 12) { 4 } else { 8 });
        }
        int(self.lump(8), 28 * (-1 - cell) as usize) as u32
    }
}
