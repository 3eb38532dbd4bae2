//! Delimited text.

use super::matrix::Dense;
use super::number::Number;
use crate::{Error, Result};

pub(super) fn read<T: Number>(bytes: &[u8]) -> Result<Dense<T>> {
    let mut table = Dense { rows: 0, columns: 0, values: Vec::new() };
    for record in csv::ReaderBuilder::new().has_headers(false).from_reader(bytes).byte_records() {
        let record = record.map_err(Error::input)?;
        (table.rows, table.columns) = (table.rows + 1, record.len());
        for (column, cell) in (1..).zip(&record) {
            let bad = || Error::Input(format!("line {}, column {column} is not a number", table.rows));
            table.values.push(T::parse(cell.trim_ascii()).ok_or_else(bad)?);
        }
    }
    Ok(table)
}
