//! Reads text columns safely, given that another program may have edited the file.

use std::str::FromStr;

use rusqlite::Row;

use super::error::DbError;

pub(super) fn parse_column<T: FromStr>(row: &Row, column: usize) -> Result<T, DbError> {
    row.get::<_, String>(column)?.parse().map_err(|_| DbError::invalid_value("an entry"))
}

/// Reads text with its control characters replaced, so that it is safe to send to a terminal.
pub(super) fn printable_column(row: &Row, column: usize) -> Result<String, DbError> {
    Ok(row.get::<_, String>(column)?.replace(char::is_control, "\u{fffd}"))
}
