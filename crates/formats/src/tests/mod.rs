mod binary;
mod mutation;
mod samples;
mod text;

use std::io::Cursor;
use std::path::PathBuf;

use super::number::Number;
use super::read::read_table;
use super::request::{Purpose, Request, Table};
use super::{Dense, ReadOptions};
use crate::Result;

/// Files written by NumPy, SciPy and pandas.
fn sample(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/data", name].iter().collect()
}

fn samples(keep: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let paths = sample("").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<PathBuf> = paths.filter(|path| keep(path.file_name().unwrap().to_str().unwrap())).collect();
    assert!(!paths.is_empty());
    paths.sort();
    paths
}

fn parse<T: Number>(bytes: &[u8], purpose: Purpose, options: ReadOptions) -> Result<(Table<T>, Vec<String>)> {
    let (request, mut notes) = (Request { purpose, max_rows: 100_000, options }, Vec::new());
    read_table(&mut Cursor::new(bytes), bytes.len() as u64, "", &request, &mut notes).map(|table| (table, notes))
}

fn dense(bytes: impl AsRef<[u8]>, purpose: Purpose) -> Result<Dense<'static>> {
    parse(bytes.as_ref(), purpose, ReadOptions::default())?.0.into_dense()
}

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, purpose: Purpose, cause: &str) {
    let shown = String::from_utf8_lossy(bytes.as_ref());
    let Err(error) = parse::<f64>(bytes.as_ref(), purpose, ReadOptions::default()) else {
        panic!("{shown:?} was read")
    };
    assert!(error.to_string().contains(cause), "{shown:?} gave: {error}");
}

/// A zip archive of uncompressed members.
fn archive(members: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        let options = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        zip.start_file(name, options).unwrap();
        std::io::Write::write_all(&mut zip, bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
