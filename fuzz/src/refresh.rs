//! Q2 Jump Refresh's database. An input is its rows, since the file around them is SQLite's to parse.

use std::sync::{LazyLock, Mutex};

use jump_sql::Database;
use jump_sql::import::{Ledger, Subject, refresh::Source};
use rusqlite::{Connection, params_from_iter, types::Value};

use crate::SCRATCH;

const THEIR_FILE: &str = "refresh.sqlite3";
/// The first byte of a line chooses the table, which has so many columns.
const TABLES: [(u8, &str, usize); 3] = [(b'u', "Users", 3), (b'm', "Maps", 3), (b't', "MapTimes", 7)];

/// Theirs and ours. No import is committed, so ours stays empty.
static DATABASES: LazyLock<Mutex<(Connection, Database)>> = LazyLock::new(|| {
    let theirs = Connection::open(SCRATCH.join(THEIR_FILE)).unwrap();
    theirs.execute_batch(include_str!("../../sql/tests/storage/refresh.sql")).unwrap();
    Mutex::new((theirs, Database::create(&SCRATCH).unwrap()))
});

pub fn check(input: &[u8]) {
    let (theirs, ours) = &mut *DATABASES.lock().unwrap();
    fill(theirs, input).unwrap();
    let source = Source::open(&SCRATCH.join(THEIR_FILE)).unwrap().expect("it is Refresh's");
    let mut ledger = Ledger::new(|line| crate::assert_printable(line));
    ours.import(false, &mut ledger, |importer| source.import(importer, || {})).expect("a bad row costs only itself");
    let times = ledger.tallies.get(&Subject::Times).copied().unwrap_or_default();
    assert_eq!(times.imported + times.merged + times.skipped, source.times().unwrap());
}

fn fill(db: &mut Connection, input: &[u8]) -> rusqlite::Result<()> {
    let transaction = db.transaction()?;
    for (tag, table, columns) in TABLES {
        transaction.prepare_cached(&format!("DELETE FROM {table}"))?.execute([])?;
        let marks = vec!["?"; columns].join(",");
        let mut insert = transaction.prepare_cached(&format!("INSERT INTO {table} VALUES ({marks})"))?;
        for line in input.split(|&byte| byte == b'\n').filter_map(|line| line.strip_prefix(&[tag])) {
            let cells = line.splitn(columns, |&byte| byte == b'\t').map(cell).chain(std::iter::repeat(Value::Null));
            // A row that breaks the table's own rules cannot be in a real file either.
            _ = insert.execute(params_from_iter(cells.take(columns)));
        }
    }
    transaction.commit()
}

/// SQLite turns text into a number where the column is for numbers.
fn cell(bytes: &[u8]) -> Value {
    match str::from_utf8(bytes) {
        Ok("null") => Value::Null,
        Ok(text) => Value::Text(text.to_owned()),
        Err(_) => Value::Blob(bytes.to_vec()),
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let date = "2021-03-04 05:06:07";
    let known = format!("u1\tAnn\t{date}\nu2\tann\tnull\nm1\tlane\t{date}\nm2\tLANE\tnull\n");
    let frame = [&[0; 24][..], &[0, 120, 0x81, 1], &[0; 20]].concat();
    vec![
        format!("{known}t1\t1\t2984\t2984\t{date}\t2\nt2\t2\t3000\tnull\t{date}\t1\nt1\t3\t1\nt7\t1\t1").into(),
        [format!("{known}t1\t1\t150\t150\t{date}\t2\t").into(), frame.repeat(2)].concat(),
    ]
}
