//! What a client says about itself.

#[path = "../../src/player/userinfo.rs"]
mod parser;

use jump_runs::PlayerName;

use self::parser::Userinfo;

pub fn check(bytes: &[u8]) {
    let userinfo = Userinfo::parse(bytes);
    assert!((1.0..=160.0).contains(&userinfo.fov));
    let name = userinfo.name();
    assert!(name.as_bytes().iter().all(|byte| byte & 0x7f != b'\n' && *byte != b'\\'));
    assert_eq!(name.to_text().parse::<PlayerName>(), Ok(name));
    crate::assert_printable(name);
    assert_eq!(userinfo.with_answers([("cl_maxfps", Some(120.0))]).updated(bytes).name(), name);

    // Whole pairs from the client cannot hide the address that the engine adds after them.
    if bytes.starts_with(b"\\") && bytes.iter().filter(|&&byte| byte == b'\\').count() % 2 == 0 {
        let connecting = Userinfo::parse(&[bytes, b"\\ip\\127.0.0.1:27901"].concat());
        assert_eq!(connecting.address(), Some([127, 0, 0, 1].into()));
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    vec![br"\name\Ann\fov\110.5\cl_async\0\cl_maxfps\120\ip\[::1]:27901".into()]
}
