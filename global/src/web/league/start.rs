//! A newcomer's page: how to join, and what the tutorial teaches.

use askama::Template;
use jump_course::Lesson;

use crate::web::page::{Page, render};

#[derive(Template)]
#[template(path = "league/start.html")]
struct Start {
    lessons: [Lesson; 5],
}

pub async fn page() -> Page {
    render(&Start { lessons: Lesson::all() })
}
