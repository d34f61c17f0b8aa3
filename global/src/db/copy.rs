//! Copying every row to another database, of the same kind or of the other.

use super::{Database, Row, Tx, Value, is_postgres_url};
use crate::error::{Error, Result};

/// Few, since a row may hold a replay.
const ROWS_AT_ONCE: usize = 100;

impl Database {
    /// Fills a database that has never been used from one snapshot of this one, all or nothing. Returns how many rows.
    pub fn copy_to(&self, target: &Self) -> Result<u64> {
        let (from_postgres, to_postgres) = (is_postgres_url(&self.location), is_postgres_url(&target.location));
        target.write(|to| {
            if to.exists("SELECT 1 FROM clients UNION ALL SELECT 1 FROM players", &[])? {
                return Err(Error::Conflict("the other database has servers or players: name an empty one".into()));
            }
            let keys = suspend_foreign_keys(to, to_postgres)?;
            let mut rows = 0;
            self.read(|from| {
                for table in Table::all(to, to_postgres)? {
                    to.execute(&format!("DELETE FROM {}", table.name), &[])?;
                    table.read(from, from_postgres, |batch| {
                        rows += batch.len() as u64;
                        table.insert(to, to_postgres, batch)
                    })?;
                }
                Ok(())
            })?;
            keys.iter().try_for_each(|statement| to.0.script(statement))?;
            if to_postgres { count_on(to) } else { Ok(()) }.map(|()| rows)
        })
    }
}

struct Table {
    name: String,
    columns: Vec<String>,
}

impl Table {
    fn all(tx: &mut Tx, is_postgres: bool) -> Result<Vec<Self>> {
        let sql = if is_postgres {
            "SELECT table_name::text, string_agg(quote_ident(column_name), ',') FROM information_schema.columns
             WHERE table_schema = current_schema()
                 AND table_name IN (SELECT tablename FROM pg_tables WHERE schemaname = current_schema()) GROUP BY 1"
        } else {
            "SELECT tables.name, group_concat('\"' || columns.name || '\"')
             FROM sqlite_schema tables, pragma_table_info(tables.name) columns
             WHERE tables.type = 'table' AND tables.name NOT LIKE 'sqlite%' GROUP BY 1"
        };
        tx.all(sql, &[], |row| {
            Ok(Self { name: row.take()?, columns: row.take::<String>()?.split(',').map(str::to_owned).collect() })
        })
    }

    fn read(&self, tx: &mut Tx, is_postgres: bool, mut take: impl FnMut(Vec<Row>) -> Result<()>) -> Result<()> {
        let (name, columns) = (&self.name, self.columns.join(", "));
        if is_postgres {
            tx.0.script(&format!("DECLARE rows_of_{name} CURSOR FOR SELECT {columns} FROM {name}"))?;
        }
        let mut last = i64::MIN;
        loop {
            let mut batch = if is_postgres {
                tx.0.query(&format!("FETCH {ROWS_AT_ONCE} FROM rows_of_{name}"), &[])?
            } else {
                let sql =
                    format!("SELECT rowid, {columns} FROM {name} WHERE rowid > ?1 ORDER BY 1 LIMIT {ROWS_AT_ONCE}");
                tx.0.query(&sql, &[Value::Integer(last)])?
            };
            if batch.is_empty() {
                return Ok(());
            }
            for row in batch.iter_mut().filter(|_| !is_postgres) {
                last = row.take()?;
            }
            take(batch)?;
        }
    }

    fn insert(&self, tx: &mut Tx, is_postgres: bool, batch: Vec<Row>) -> Result<()> {
        let (mut values, mut tuples) = (Vec::new(), Vec::new());
        for mut row in batch {
            let mut marks = Vec::new();
            for _ in &self.columns {
                values.push(row.take::<Value>()?);
                marks.push(format!("?{}", values.len()));
            }
            tuples.push(format!("({})", marks.join(", ")));
        }
        let keep_ids = if is_postgres { "OVERRIDING SYSTEM VALUE" } else { "" };
        let sql =
            format!("INSERT INTO {} ({}) {keep_ids} VALUES {}", self.name, self.columns.join(", "), tuples.join(", "));
        tx.0.execute(&sql, &values).map(drop)
    }
}

/// Lets rows come in any order. Returns the statements that have them checked afterwards.
fn suspend_foreign_keys(tx: &mut Tx, is_postgres: bool) -> Result<Vec<String>> {
    if !is_postgres {
        return tx.0.script("PRAGMA defer_foreign_keys = ON").map(|()| Vec::new());
    }
    let keys: Vec<(String, String, String)> = tx.all(
        "SELECT conrelid::regclass::text, conname::text, pg_get_constraintdef(oid) FROM pg_constraint
         WHERE contype = 'f' AND connamespace = current_schema()::regnamespace",
        &[],
        |row| Ok((row.take()?, row.take()?, row.take()?)),
    )?;
    let lift = |(table, name, definition)| {
        tx.0.script(&format!("ALTER TABLE {table} DROP CONSTRAINT {name}"))?;
        Ok(format!("ALTER TABLE {table} ADD CONSTRAINT {name} {definition}"))
    };
    keys.into_iter().map(lift).collect()
}

/// Has PostgreSQL number new rows after the copied ones, as SQLite does by itself.
fn count_on(tx: &mut Tx) -> Result<()> {
    let sql = "SELECT table_name::text, column_name::text FROM information_schema.columns
               WHERE table_schema = current_schema() AND is_identity = 'YES'";
    for (table, id) in tx.all(sql, &[], |row| Ok((row.take::<String>()?, row.take::<String>()?)))? {
        tx.0.script(&format!("SELECT setval(pg_get_serial_sequence('{table}', '{id}'), MAX({id})) FROM {table}"))?;
    }
    Ok(())
}

impl super::Column for Value {
    fn from_value(value: Value) -> Option<Self> {
        Some(value)
    }
}
