use glam::Vec3;
use jump_ffi::cs;

use super::frame::{Frame, FrameHistory};
use super::reader::{Malformed, Parsed, Reader};
use super::{Protocol, svc};

/// One message from a server.
#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    Print {
        level: u8,
        text: String,
    },
    Centerprint(String),
    Layout(String),
    Stufftext(String),
    Configstring {
        index: u16,
        text: String,
    },
    Sound(Sound),
    TempEntity(TempEntity),
    MuzzleFlash {
        entity: u16,
        kind: u8,
    },
    Inventory(Vec<i16>),
    /// A piece of a file; none if the server refuses to send it.
    Download {
        percent: u8,
        bytes: Option<Vec<u8>>,
    },
    /// A map begins.
    ServerData {
        slot: i16,
        game: String,
        level_name: String,
    },
    Frame(Box<Frame>),
    Disconnect,
    Reconnect,
}

/// A sound that starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sound {
    pub index: u8,
    pub volume: f32,
    pub attenuation: f32,
    pub entity: u16,
    pub channel: u8,
    pub position: Option<Vec3>,
}

/// A passing effect, such as an explosion or a beam.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TempEntity {
    pub kind: u8,
    pub positions: Vec<Vec3>,
    pub direction: Option<Vec3>,
    /// Counts, colours and entity numbers, in the order sent.
    pub numbers: Vec<i32>,
}

/// Turns a server's bytes into messages. It remembers the baselines and frames that later ones refer to.
#[derive(Debug, Default)]
pub struct Decoder {
    history: FrameHistory,
}

impl Decoder {
    /// The messages of one packet or demo block. Baselines, and frames whose base is unknown, give none.
    pub fn decode(&mut self, bytes: &[u8]) -> Result<Vec<Message>, Malformed> {
        let mut reader = Reader(bytes);
        let mut messages = Vec::new();
        while !reader.0.is_empty() {
            messages.extend(self.read_message(&mut reader)?);
        }
        Ok(messages)
    }

    fn read_message(&mut self, reader: &mut Reader) -> Parsed<Option<Message>> {
        Ok(Some(match reader.u8()? {
            svc::MUZZLE_FLASH | svc::MONSTER_FLASH => {
                Message::MuzzleFlash { entity: reader.u16()?, kind: reader.u8()? }
            }
            svc::TEMP_ENTITY => Message::TempEntity(read_temp_entity(reader)?),
            svc::LAYOUT => Message::Layout(reader.string()?),
            svc::INVENTORY => Message::Inventory((0..256).map(|_| reader.i16()).collect::<Parsed<_>>()?),
            svc::NOP => return Ok(None),
            svc::DISCONNECT => Message::Disconnect,
            svc::RECONNECT => Message::Reconnect,
            svc::SOUND => Message::Sound(read_sound(reader)?),
            svc::PRINT => Message::Print { level: reader.u8()?, text: reader.string()? },
            svc::STUFFTEXT => Message::Stufftext(reader.string()?),
            svc::SERVER_DATA => {
                let (protocol, message) = read_server_data(reader)?;
                self.history = FrameHistory::new(protocol);
                message
            }
            svc::CONFIGSTRING => match reader.u16()? {
                index @ ..cs::END => Message::Configstring { index, text: reader.string()? },
                index => return Err(Malformed::Invalid { what: "configstring", value: index.into() }),
            },
            svc::BASELINE => return self.history.read_baseline(reader).map(|()| None),
            svc::CENTERPRINT => Message::Centerprint(reader.string()?),
            svc::DOWNLOAD => {
                let (size, percent) = (usize::try_from(reader.i16()?).ok(), reader.u8()?);
                Message::Download { percent, bytes: size.map(|size| reader.bytes(size).map(Vec::from)).transpose()? }
            }
            tag if self.history.opens_frame(tag) => {
                return Ok(self.history.read_frame(tag, reader)?.map(|frame| Message::Frame(Box::new(frame))));
            }
            other => return Err(Malformed::Invalid { what: "message type", value: other.into() }),
        }))
    }
}

fn read_server_data(reader: &mut Reader) -> Parsed<(Protocol, Message)> {
    let protocol = match reader.i32()? {
        super::PROTOCOL => Protocol::Original,
        super::Q2PRO_PROTOCOL => Protocol::Q2pro,
        value => return Err(Malformed::Invalid { what: "protocol", value }),
    };
    let (_map_id, _is_demo) = (reader.i32()?, reader.u8()?);
    let message = Message::ServerData { game: reader.string()?, slot: reader.i16()?, level_name: reader.string()? };
    if protocol == Protocol::Q2pro {
        let (_revision, _state, _movement_rules) = (reader.u16()?, reader.u8()?, reader.bytes(3)?);
    }
    Ok((protocol, message))
}

fn read_sound(reader: &mut Reader) -> Parsed<Sound> {
    let (flags, index) = (reader.u8()?, reader.u8()?);
    let mut byte_or = |flag: u8, default: u8| if flags & flag == 0 { Ok(default) } else { reader.u8() };
    let volume = f32::from(byte_or(1, 255)?) / 255.0;
    let attenuation = f32::from(byte_or(2, 64)?) / 64.0;
    let _delay = byte_or(16, 0)?;
    let source = if flags & 8 == 0 { 0 } else { reader.u16()? };
    let position = (flags & 4 != 0).then(|| reader.position()).transpose()?;
    Ok(Sound { index, volume, attenuation, entity: source >> 3, channel: (source & 7) as u8, position })
}

fn read_temp_entity(reader: &mut Reader) -> Parsed<TempEntity> {
    #[derive(Clone, Copy)]
    enum Field {
        Position,
        Direction,
        Byte,
        Short,
    }
    use Field::{Byte, Direction, Position, Short};
    const STEAM: u8 = 40;

    let mut effect = TempEntity { kind: reader.u8()?, ..TempEntity::default() };
    let fields: &[Field] = match effect.kind {
        5..=8 | 17 | 18 | 20..=22 | 28 | 35 | 45 | 47..=49 | 51..=54 => &[Position],
        0..=2 | 4 | 9 | 12..=14 | 26 | 30 | 42..=44 | 46 | 55 => &[Position, Direction],
        3 | 11 | 23 | 27 | 34 | 41 => &[Position, Position],
        10 | 15 | 25 | 29 => &[Byte, Position, Direction, Byte],
        16 | 19 | 38 | 39 => &[Short, Position, Position],
        24 => &[Short, Position, Position, Position],
        33 => &[Short, Short, Position, Position],
        36 => &[Position, Short],
        37 => &[Position, Position, Byte],
        STEAM => &[Short, Byte, Position, Direction, Byte, Short],
        50 => &[Short, Position],
        other => return Err(Malformed::Invalid { what: "temp entity", value: other.into() }),
    };
    for field in fields {
        match field {
            Position => effect.positions.push(reader.position()?),
            Direction => effect.direction = Some(reader.direction()?),
            Byte => effect.numbers.push(reader.u8()?.into()),
            Short => effect.numbers.push(reader.i16()?.into()),
        }
    }
    if effect.kind == STEAM && effect.numbers[0] != -1 {
        effect.numbers.push(reader.i32()?);
    }
    Ok(effect)
}
