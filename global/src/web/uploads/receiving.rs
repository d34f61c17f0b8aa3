//! Reading the upload form, whose file goes to the disk as it arrives.

use std::io::Write;

use axum::extract::Request;
use axum::http::header;
use jump_mapfile::Size;
use multer::{Constraints, Field, Multipart, SizeLimit};
use tempfile::NamedTempFile;

use crate::db::FileStore;
use crate::error::{Error, Result};
use crate::http::App;
use crate::http::extract::SMALL;
use crate::library::uploading::LARGEST_UPLOAD;
use crate::web::form::Fields;

const FILE: &str = "file";
const TEXTS: [&str; 3] = ["proof", "authors", "description"];
/// The file, and room for the rest of the form.
const LARGEST_FORM: u64 = LARGEST_UPLOAD + SMALL as u64;
const WRITTEN_AT_ONCE: usize = 512 << 10;

/// The text fields, and the file with the name that its sender gave it.
pub async fn read(app: &App, request: Request) -> Result<(Fields, Option<(String, NamedTempFile)>)> {
    let (head, body) = request.into_parts();
    let text = |name| head.headers.get(name).and_then(|value| value.to_str().ok());
    if text(header::CONTENT_LENGTH).and_then(|length| length.parse::<u64>().ok()) > Some(LARGEST_FORM) {
        return Err(too_large());
    }
    let boundary = multer::parse_boundary(text(header::CONTENT_TYPE).unwrap_or_default()).map_err(refusal)?;
    let sizes = SizeLimit::new().whole_stream(LARGEST_FORM).per_field(SMALL as u64).for_field(FILE, LARGEST_UPLOAD);
    let constraints = Constraints::new().size_limit(sizes);
    let mut parts = Multipart::with_constraints(body.into_data_stream(), boundary, constraints);
    let (mut form, mut file) = (Fields::default(), None);
    while let Some(field) = parts.next_field().await.map_err(refusal)? {
        let (name, file_name) = (field.name().unwrap_or_default().to_owned(), field.file_name().map(base_name));
        match file_name.filter(|file_name| name == FILE && !file_name.is_empty()) {
            Some(_) if file.is_some() => {
                return Err(Error::Invalid("send one file at a time, or zip them together".into()));
            }
            Some(file_name) => file = Some((file_name, save(app.database().files().clone(), field).await?)),
            None if TEXTS.contains(&name.as_str()) && form.get(&name).is_none() => {
                form.0.push((name, field.text().await.map_err(refusal)?));
            }
            None => {}
        }
    }
    Ok((form, file))
}

async fn save(store: FileStore, mut field: Field<'static>) -> Result<NamedTempFile> {
    let (mut draft, mut buffer) = (None, Vec::new());
    loop {
        let chunk = field.chunk().await.map_err(refusal)?;
        buffer.extend_from_slice(chunk.as_deref().unwrap_or_default());
        if chunk.is_some() && buffer.len() < WRITTEN_AT_ONCE {
            continue;
        }
        let (store, bytes, earlier) = (store.clone(), std::mem::take(&mut buffer), draft.take());
        let write = move || {
            let mut file = earlier.map_or_else(|| store.draft(), Ok)?;
            file.write_all(&bytes).map(|()| file).map_err(|error| store.failure(error))
        };
        let file = tokio::task::spawn_blocking(write).await.map_err(|error| Error::Storage(error.to_string()))??;
        match chunk {
            Some(_) => draft = Some(file),
            None => return Ok(file),
        }
    }
}

/// Some browsers send the whole path.
fn base_name(path: &str) -> String {
    path.rsplit(['/', '\\']).next().unwrap_or_default().chars().take(200).collect()
}

fn refusal(error: multer::Error) -> Error {
    match error {
        multer::Error::StreamSizeExceeded { .. } => too_large(),
        multer::Error::FieldSizeExceeded { field_name, .. } if field_name.as_deref() == Some(FILE) => too_large(),
        multer::Error::FieldSizeExceeded { .. } => Error::Invalid("the description is far too long".into()),
        _ => Error::Invalid("the upload was cut short: send it again".into()),
    }
}

fn too_large() -> Error {
    Error::Invalid(format!("that file is larger than {}, the most that can be uploaded", Size(LARGEST_UPLOAD)))
}
