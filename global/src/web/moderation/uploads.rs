//! The maps that wait to be published.

use askama::Template;

use super::Frame;
use crate::db::Tx;
use crate::library::packages::{self, Package};
use crate::web::page::{Page, render};
use crate::web::view::{self, NameView};

/// The oldest so many are shown. The next come up as these are dealt with.
const SHOWN: u32 = 100;

#[derive(Template)]
#[template(path = "moderation/uploads.html")]
struct Uploads<'a> {
    frame: &'a Frame,
    waiting: Vec<Package>,
}

pub fn draw(tx: &mut Tx, frame: &Frame) -> Page {
    render(&Uploads { frame, waiting: packages::waiting(tx, SHOWN)? })
}
