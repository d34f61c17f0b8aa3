use std::sync::LazyLock;

use crc::{CRC_16_IBM_3740, Crc};
use jump_ffi::UserCmd;

use super::{Protocol, Writer};

const CLC_MOVE: u8 = 2;
/// The checksum covers no more of a move than this.
const CHECKED_BYTES: usize = 60;

static SALT: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let digits: String = include_str!("move-checksum-table.hex").split_whitespace().collect();
    hex::decode(digits).expect("the table is hexadecimal")
});

/// A move for the packet with this sequence number: the latest frame received, two earlier commands and the new one.
pub(crate) fn move_message(
    protocol: Protocol,
    sequence: u32,
    last_frame: Option<i32>,
    commands: [UserCmd; 3],
) -> Vec<u8> {
    let mut body = Writer::default();
    body.i32(last_frame.unwrap_or(-1));
    let mut previous = UserCmd::default();
    for command in commands {
        write_delta(&mut body, previous, command);
        previous = command;
    }
    let checksum = (protocol == Protocol::Original).then(|| checksum(&body.0, sequence));
    [&[CLC_MOVE], checksum.as_slice(), &body.0].concat()
}

fn write_delta(out: &mut Writer, from: UserCmd, to: UserCmd) {
    let shorts = |cmd: UserCmd| [cmd.angles[0], cmd.angles[1], cmd.angles[2], cmd.forward, cmd.side, cmd.up];
    let bytes = |cmd: UserCmd| [cmd.buttons.bits(), cmd.impulse];
    let mask_at = out.0.len();
    out.u8(0);
    for (bit, (old, new)) in shorts(from).into_iter().zip(shorts(to)).enumerate() {
        if old != new {
            out.i16(new).0[mask_at] |= 1 << bit;
        }
    }
    for (bit, (old, new)) in (6..).zip(bytes(from).into_iter().zip(bytes(to))) {
        if old != new {
            out.u8(new).0[mask_at] |= 1 << bit;
        }
    }
    out.u8(to.msec).u8(to.light_level);
}

fn checksum(body: &[u8], sequence: u32) -> u8 {
    const CRC: Crc<u16> = Crc::<u16>::new(&CRC_16_IBM_3740);
    let salt = &SALT[sequence as usize % (SALT.len() - 4)..][..4];
    let checked = [&body[..body.len().min(CHECKED_BYTES)], salt].concat();
    checked.iter().copied().fold(0, u8::wrapping_add) ^ CRC.checksum(&checked).to_le_bytes()[0]
}
