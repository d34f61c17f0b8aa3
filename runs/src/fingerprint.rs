use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

/// Everything that decides a time on a map, hashed part by part so that a change can be named.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Fingerprint {
    /// The version of the algorithm that made the parts.
    pub version: u16,
    /// The map's geometry; `None` if the server could not find the BSP.
    pub bsp: Option<Digest>,
    /// The entities in effect, after overrides.
    pub entities: Digest,
    /// The map settings that affect play.
    pub msets: Digest,
    /// The physics cvars.
    pub physics: Digest,
}

/// One of the things that a [`Fingerprint`] covers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FingerprintPart {
    Algorithm,
    Bsp,
    Entities,
    Msets,
    Physics,
}

impl Fingerprint {
    /// One hash of all the parts, which names this version of the map.
    pub fn id(&self) -> Digest {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&self.version.to_le_bytes());
        hasher.update(&[u8::from(self.is_resolved())]);
        for part in self.bsp.iter().chain([&self.entities, &self.msets, &self.physics]) {
            hasher.update(&part.0);
        }
        hasher.finalize().into()
    }

    /// Whether the BSP was found and hashed.
    pub fn is_resolved(&self) -> bool {
        self.bsp.is_some()
    }

    /// Whether the two come from the same files. A map's files do not hold the physics cvars.
    pub fn plays_like(&self, other: &Self) -> bool {
        Self { physics: other.physics, ..*self } == *other
    }

    /// The parts in which two fingerprints differ.
    pub fn differences(&self, other: &Self) -> Vec<FingerprintPart> {
        [
            (self.version != other.version, FingerprintPart::Algorithm),
            (self.bsp != other.bsp, FingerprintPart::Bsp),
            (self.entities != other.entities, FingerprintPart::Entities),
            (self.msets != other.msets, FingerprintPart::Msets),
            (self.physics != other.physics, FingerprintPart::Physics),
        ]
        .into_iter()
        .filter_map(|(differs, part)| differs.then_some(part))
        .collect()
    }
}

impl fmt::Display for FingerprintPart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Algorithm => "fingerprint algorithm",
            Self::Bsp => "BSP",
            Self::Entities => "entities",
            Self::Msets => "map settings",
            Self::Physics => "physics",
        })
    }
}

/// The first 16 bytes of a BLAKE3 hash. As text, 32 hexadecimal digits.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Digest(pub [u8; 16]);

/// Text that is not a [`Digest`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("a hash is 32 hexadecimal digits")]
pub struct InvalidDigest;

impl Digest {
    /// Hashes the bytes.
    pub fn of(bytes: &[u8]) -> Self {
        blake3::hash(bytes).into()
    }

    /// One that nothing else has, to name something by.
    pub fn random() -> Self {
        Self::of(&crate::RunId::random().to_bytes())
    }

    /// The first eight digits, enough for people to tell versions apart.
    pub fn short(&self) -> String {
        hex::encode(&self.0[..4])
    }
}

impl From<blake3::Hash> for Digest {
    fn from(hash: blake3::Hash) -> Self {
        Self(std::array::from_fn(|i| hash.as_bytes()[i]))
    }
}

impl FromStr for Digest {
    type Err = InvalidDigest;

    fn from_str(digits: &str) -> Result<Self, Self::Err> {
        hex::FromHex::from_hex(digits).map(Self).or(Err(InvalidDigest))
    }
}

impl Serialize for Digest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() { serializer.collect_str(self) } else { self.0.serialize(serializer) }
    }
}

impl<'de> Deserialize<'de> for Digest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
        } else {
            Deserialize::deserialize(deserializer).map(Self)
        }
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&hex::encode(self.0))
    }
}

impl fmt::Debug for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
