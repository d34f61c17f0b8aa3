//! Requests and answers as a release sent them, kept as a line of JSON each.

use std::collections::HashMap;
use std::net::SocketAddr;

use jump_global::clients::{self, Role};
use jump_global::db::Database;
use jump_global::overrides;
use jump_runs::api::{Base64, Secret};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::mock::Request;

const CLIENTS: [(&str, Role); 3] = [("east", Role::Server), ("checker", Role::Verifier), ("desk", Role::Moderator)];

/// One request, and the answer to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exchange {
    /// The request line, and then the headers.
    pub head: Vec<String>,
    pub body: String,
    pub status: u16,
    /// JSON as it came, and a file as a string in base64.
    pub answer: Value,
}

impl Exchange {
    /// Notes a request and the bytes that answered it.
    pub fn of(request: &Request, response: &[u8]) -> Self {
        let end_of_head = response.windows(4).position(|bytes| bytes == b"\r\n\r\n").unwrap();
        let content = &response[end_of_head + 4..];
        Self {
            head: request.head.iter().filter(|line| !line.starts_with("host:")).cloned().collect(),
            body: String::from_utf8(request.body.clone()).unwrap(),
            status: str::from_utf8(&response[9..12]).unwrap().parse().unwrap(),
            answer: serde_json::from_slice(content).unwrap_or_else(|_| json!(Base64(content.to_vec()))),
        }
    }

    /// Makes a request without a token or a body.
    pub fn ask(service: SocketAddr, method: &str, path: &str) -> Self {
        let request = Request { head: vec![format!("{method} {path} HTTP/1.1")], body: Vec::new() };
        Self::of(&request, &request.pass_to(service))
    }

    pub fn method(&self) -> &str {
        self.head[0].split(' ').next().unwrap()
    }

    pub fn path(&self) -> &str {
        self.head[0].split(' ').nth(1).unwrap()
    }

    pub fn read_all(lines: &str) -> Vec<Self> {
        let exchanges: Vec<Self> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert!(!exchanges.is_empty());
        exchanges
    }

    pub fn write_all(exchanges: &[Self]) -> String {
        exchanges.iter().map(|exchange| serde_json::to_string(exchange).unwrap() + "\n").collect()
    }
}

/// Sends the same bytes again, in order. Only the logins differ, since a service makes those up.
pub fn repeat(exchanges: &[Exchange], service: SocketAddr) -> Vec<Exchange> {
    let login = |answer: &Value| {
        let token = answer["token"].as_str().or(answer["login"]["token"].as_str())?;
        Some(Secret(token.to_owned()).digest().to_string())
    };
    let mut logins = HashMap::<String, String>::new();
    let send = |old: &Exchange| {
        let renamed = |text: &String| logins.iter().fold(text.clone(), |text, (old, new)| text.replace(old, new));
        let request = Request { head: old.head.iter().map(renamed).collect(), body: renamed(&old.body).into_bytes() };
        let new = Exchange::of(&request, &request.pass_to(service));
        logins.extend(login(&old.answer).zip(login(&new.answer)));
        new
    };
    exchanges.iter().map(send).collect()
}

/// The token that one of the recording's clients has.
pub fn token_of(name: &str) -> Secret {
    Secret(format!("tokenof{name}"))
}

/// Does to a new database what its operator did before the first request.
pub fn prepare(database: &Database) {
    let prepared = database.write(|tx| {
        for (name, role) in CLIENTS {
            clients::add(tx, name, role)?;
            tx.execute("UPDATE clients SET token_hash = ?2 WHERE name = ?1", &[&name, &token_of(name).digest()])?;
        }
        overrides::publish(tx, &"moon".parse().unwrap(), &[Some(b"gravity 130\n".to_vec()), None, None, None])
    });
    prepared.unwrap();
}
