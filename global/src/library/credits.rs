//! A map's authors, description and day of release.

use chrono::NaiveDate;
use jump_runs::MapName;
use jump_runs::api::Credits;

use crate::db::{Json, Tx};
use crate::error::{Error, Result};

pub const LONGEST_AUTHORS: usize = 100;
pub const LONGEST_DESCRIPTION: usize = 2000;

/// `None` unless the library has the map.
pub fn find(tx: &mut Tx, map: &MapName) -> Result<Option<Credits>> {
    let sql = "SELECT credits FROM library_maps JOIN maps ON maps.id = map WHERE key = ?1";
    Ok(tx.find(sql, &[&map.key()])?.map(|Json(credits)| credits))
}

/// Replaces those of a map that the library has.
pub fn set(tx: &mut Tx, map: &MapName, credits: &Credits) -> Result<()> {
    let sql = "UPDATE library_maps SET credits = ?2 WHERE map = (SELECT id FROM maps WHERE key = ?1)";
    tx.execute(sql, &[&map.key(), &Json(checked(credits)?)]).map(drop)
}

/// As a person typed them, without stray spaces and control characters.
pub fn checked(typed: &Credits) -> Result<Credits> {
    let limited = |what: &str, text: String, longest: usize| match text.chars().count() {
        length if length > longest => {
            Err(Error::Invalid(format!("{what} can have {longest} characters, not {length}")))
        }
        _ => Ok(text),
    };
    let one_line = |text: &str| text.replace(char::is_control, " ").split_whitespace().collect::<Vec<_>>().join(" ");
    let description = typed.description.trim().lines().map(one_line).collect::<Vec<_>>().join("\n");
    let day = |text: &str| {
        let day = text.parse::<NaiveDate>().ok().filter(|_| text.find('-') == Some(4));
        day.map(|day| day.to_string())
            .ok_or_else(|| Error::Invalid(format!("\"{text:.20}\" is not a day: write it as in 2026-12-25")))
    };
    Ok(Credits {
        authors: limited("the authors", one_line(&typed.authors), LONGEST_AUTHORS)?,
        description: limited("a description", description, LONGEST_DESCRIPTION)?,
        released: typed.released.as_deref().map(str::trim).filter(|text| !text.is_empty()).map(day).transpose()?,
    })
}

/// What a new version's sender has left blank stays as it was.
pub(super) fn updated(old: Credits, new: &Credits) -> Credits {
    let either = |new: &String, old: String| if new.is_empty() { old } else { new.clone() };
    Credits {
        authors: either(&new.authors, old.authors),
        description: either(&new.description, old.description),
        released: new.released.clone().or(old.released),
    }
}
