//! The service through HTTP. Each test runs on SQLite, and again on PostgreSQL if `JUMP_TEST_POSTGRES` holds a URL.

mod accounts;
mod boards;
mod browser;
mod chromium;
mod classic;
mod comparing;
mod connections;
mod crawl;
mod fixture;
mod forms;
mod game;
mod live;
mod map_list;
mod mock;
mod moderation;
mod openapi;
mod operations;
mod pages;
mod program;
mod refresh;
mod release;
mod schema;
mod submitting;
mod tls;
mod verification;
mod website;
