//! The shared engine, for several copies of the service.

use std::collections::HashMap;
use std::time::Duration;

use tokio::runtime::Runtime;
use tokio_postgres::types::{ToSql, Type};
use tokio_postgres::{Client, Statement};

use super::{Access, Driver, Row, Value, postgres_tls};
use crate::error::{Error, Result};

const CONNECT_PATIENCE: Duration = Duration::from_secs(5);
const PATIENCE: Duration = Duration::from_secs(30);
/// A migration may rewrite the largest table.
const MIGRATION_PATIENCE: Duration = Duration::from_secs(3600);

/// Whether a database's location is a PostgreSQL URL, not a file.
pub fn is_postgres_url(location: &str) -> bool {
    location.starts_with("postgres://") || location.starts_with("postgresql://")
}

pub struct Postgres {
    client: Client,
    statements: HashMap<String, Statement>,
    waiter: Waiter,
}

/// Waits for answers, but not for ever: the server's own timeouts are no help when it is the server that hangs.
struct Waiter {
    runtime: Runtime,
    has_given_up: bool,
}

impl Waiter {
    fn wait<T>(
        &mut self,
        patience: Duration,
        answer: impl Future<Output = std::result::Result<T, tokio_postgres::Error>>,
    ) -> Result<T> {
        if !self.has_given_up
            && let Ok(answer) = self.runtime.block_on(async { tokio::time::timeout(patience, answer).await })
        {
            return Ok(answer?);
        }
        self.has_given_up = true;
        Err(Error::Storage(format!("PostgreSQL gave no answer in {} s", patience.as_secs())))
    }
}

impl Postgres {
    pub fn connect(url: &str) -> Result<Self> {
        let (config, tls) = postgres_tls::settings(url)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let mut waiter =
            Waiter { runtime: runtime.map_err(|error| Error::Storage(error.to_string()))?, has_given_up: false };
        let patience = config.get_connect_timeout().copied().unwrap_or(CONNECT_PATIENCE);
        let (client, connection) = waiter.wait(patience, config.connect(tls))?;
        waiter.runtime.spawn(connection);
        // A copy that hangs in mid-transaction must not keep the others from writing.
        let limits = "SET idle_in_transaction_session_timeout = '30s'; SET lock_timeout = '10s'";
        waiter.wait(patience, client.batch_execute(limits))?;
        Ok(Self { client, statements: HashMap::new(), waiter })
    }

    fn prepare<'a>(&mut self, sql: &str, params: &'a [Value]) -> Result<(Statement, Vec<Box<dyn ToSql + Sync + 'a>>)> {
        if !self.statements.contains_key(sql) {
            let statement = self.waiter.wait(PATIENCE, self.client.prepare(&sql.replace('?', "$")))?;
            self.statements.insert(sql.to_owned(), statement);
        }
        let statement = self.statements[sql].clone();
        let bound = params.iter().zip(statement.params()).map(|(value, wanted)| bind(value, wanted)).collect();
        Ok((statement, bound))
    }
}

impl Driver for Postgres {
    fn begin(&mut self, access: Access) -> Result<()> {
        self.script(match access {
            Access::Read => "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
            Access::Write => "BEGIN; SELECT pg_advisory_xact_lock(hashtext('jump-global ' || current_schema()))",
        })
    }

    fn script(&mut self, sql: &str) -> Result<()> {
        self.waiter.wait(PATIENCE, self.client.batch_execute(sql))
    }

    fn define(&mut self, sql: &str) -> Result<()> {
        let sql = sql
            .replace("INTEGER PRIMARY KEY AUTOINCREMENT", "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY")
            .replace("INTEGER", "BIGINT")
            .replace("BLOB", "BYTEA")
            .replace("TEXT", "TEXT COLLATE \"C\"");
        self.waiter.wait(MIGRATION_PATIENCE, self.client.batch_execute(&sql))
    }

    fn execute(&mut self, sql: &str, params: &[Value]) -> Result<u64> {
        let (statement, bound) = self.prepare(sql, params)?;
        self.waiter
            .wait(PATIENCE, self.client.execute(&statement, &bound.iter().map(AsRef::as_ref).collect::<Vec<_>>()))
    }

    fn query(&mut self, sql: &str, params: &[Value]) -> Result<Vec<Row>> {
        let (statement, bound) = self.prepare(sql, params)?;
        let rows = self
            .waiter
            .wait(PATIENCE, self.client.query(&statement, &bound.iter().map(AsRef::as_ref).collect::<Vec<_>>()))?;
        rows.iter().map(|row| (0..row.len()).map(|column| value(row, column)).collect()).collect()
    }
}

/// PostgreSQL infers each parameter's type from the query, and takes no other.
fn bind<'a>(value: &'a Value, wanted: &Type) -> Box<dyn ToSql + Sync + 'a> {
    match value {
        Value::Integer(number) => Box::new(number),
        Value::Text(text) => Box::new(text),
        Value::Blob(bytes) => Box::new(bytes),
        Value::Null if *wanted == Type::INT8 => Box::new(None::<i64>),
        Value::Null if *wanted == Type::BYTEA => Box::new(None::<Vec<u8>>),
        Value::Null => Box::new(None::<String>),
    }
}

fn value(row: &tokio_postgres::Row, column: usize) -> Result<Value> {
    let cell = match *row.columns()[column].type_() {
        Type::BOOL => row.try_get::<_, Option<bool>>(column)?.map(|flag| Value::Integer(flag.into())),
        Type::INT4 => row.try_get::<_, Option<i32>>(column)?.map(|number| Value::Integer(number.into())),
        Type::INT8 => row.try_get::<_, Option<i64>>(column)?.map(Value::Integer),
        Type::BYTEA => row.try_get::<_, Option<Vec<u8>>>(column)?.map(Value::Blob),
        _ => row.try_get::<_, Option<String>>(column)?.map(Value::Text),
    };
    Ok(cell.unwrap_or(Value::Null))
}

impl From<tokio_postgres::Error> for Error {
    fn from(error: tokio_postgres::Error) -> Self {
        Self::Storage(match std::error::Error::source(&error) {
            Some(cause) => format!("{error}: {cause}"),
            None => error.to_string(),
        })
    }
}
