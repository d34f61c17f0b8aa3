//! Making tokens and codes, and hashing passwords.

use argon2::Argon2;
use argon2::password_hash::{PasswordHash, PasswordHasher, PasswordVerifier, SaltString};
use jump_runs::api::Secret;

use crate::error::{Error, Result};

/// Without the letters and digits that are mistaken for each other.
const CODE_ALPHABET: &[u8; 32] = b"abcdefghijkmnpqrstuvwxyz23456789";

/// 160 random bits, in characters that are safe in a Quake 2 console.
pub fn token() -> Result<Secret> {
    Ok(Secret(hex::encode(random::<20>()?)))
}

/// A code short enough to type.
pub fn code() -> Result<Secret> {
    Ok(Secret(random::<8>()?.iter().map(|&byte| char::from(CODE_ALPHABET[usize::from(byte % 32)])).collect()))
}

/// A number that JSON carries exactly.
pub fn number() -> Result<i64> {
    Ok((u64::from_le_bytes(random()?) >> 11) as i64)
}

/// An Argon2id hash with its salt and parameters. Slow by design: never call it inside a transaction.
pub fn hash_password(password: &Secret) -> Result<String> {
    let failed = |error| Error::Storage(format!("cannot hash a password: {error}"));
    let salt = SaltString::encode_b64(&random::<16>()?).map_err(failed)?;
    Ok(Argon2::default().hash_password(password.0.as_bytes(), &salt).map_err(failed)?.to_string())
}

/// Whether `hash` came from this password. As slow as hashing.
pub fn password_matches(password: &Secret, hash: &str) -> bool {
    PasswordHash::new(hash).is_ok_and(|hash| Argon2::default().verify_password(password.0.as_bytes(), &hash).is_ok())
}

/// Bytes from the system's generator.
pub fn random<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(|error| Error::Storage(format!("no random numbers: {error}")))?;
    Ok(bytes)
}
