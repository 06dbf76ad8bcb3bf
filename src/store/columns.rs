//! Reads text columns safely, given that another program may have edited the file.

use std::str::FromStr;

use rusqlite::{Row, Rows};
use serde::de::DeserializeOwned;

use super::error::DbError;

pub(super) fn parse_column<T: FromStr>(row: &Row, column: usize) -> Result<T, DbError> {
    row.get::<_, String>(column)?.parse().map_err(|_| DbError::invalid_value("an entry"))
}

pub(super) fn json_column<T: DeserializeOwned>(row: &Row, column: usize) -> Result<T, DbError> {
    serde_json::from_str(&row.get::<_, String>(column)?)
        .map_err(|_| DbError::invalid_value("a flight"))
}

/// Reads text and cleans it, so that it is safe to send to a terminal.
pub(super) fn printable_column(row: &Row, column: usize) -> Result<String, DbError> {
    Ok(crate::text::clean(&row.get::<_, String>(column)?))
}

/// Collects the rows that could be understood. A row that is damaged, or that a later release wrote,
/// stays in the file and is passed over, so that it cannot lock a pilot out of the rest.
pub(super) fn readable_rows<T, C: FromIterator<T>>(
    mut rows: Rows,
    read: impl Fn(&Row) -> Result<T, DbError>,
) -> Result<C, DbError> {
    let mut items = Vec::new();
    while let Some(row) = rows.next()? {
        items.extend(read(row).ok());
    }
    Ok(items.into_iter().collect())
}

/// The row of a query that picks at most one, if it could be understood.
pub(super) fn readable_row<T>(
    rows: Rows,
    read: impl Fn(&Row) -> Result<T, DbError>,
) -> Result<Option<T>, DbError> {
    Ok(readable_rows::<T, Vec<T>>(rows, read)?.pop())
}
