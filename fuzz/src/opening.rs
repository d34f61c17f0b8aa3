//! The state of the map and the player at the start of a replay, as the verifier decodes it.

use q2jump::Opening;

pub fn check(bytes: &[u8]) {
    let Ok(opening) = postcard::from_bytes::<Opening>(bytes) else { return };
    let written = postcard::to_stdvec(&opening).unwrap();
    let again: Opening = postcard::from_bytes(&written).expect("what was encoded decodes");
    assert_eq!(postcard::to_stdvec(&again).unwrap(), written);
}

/// Zeros are every field's first value, and ones fill every list and option.
pub fn seeds() -> Vec<Vec<u8>> {
    let seeds = vec![vec![0; 64], vec![1; 2048]];
    postcard::from_bytes::<Opening>(&seeds[0]).expect("the seed is an opening");
    seeds
}
