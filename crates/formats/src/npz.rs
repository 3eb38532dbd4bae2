//! NumPy's .npz: a zip archive of arrays, or of the parts of one SciPy sparse matrix.

use std::io::{self, Read};

use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::input::Input;
use super::limits::{check_inflation, check_promise};
use super::npy::Header;
use super::number::Number;
use super::request::{Request, Table};
use super::sparse::{Compressed, Triplets};
use crate::{Error, Result};

struct Archive<'a> {
    zip: ZipArchive<&'a mut dyn Input>,
    length: u64,
}

pub(super) fn read<T: Number>(
    input: &mut dyn Input,
    length: u64,
    request: &Request,
    notes: &mut Vec<String>,
) -> Result<Table<T>> {
    let mut archive = Archive { zip: ZipArchive::new(input).map_err(damaged)?, length };
    let names: Vec<String> =
        archive.zip.file_names().filter_map(|name| name.strip_suffix(".npy")).map(String::from).collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    if archive.zip.index_for_name("[Content_Types].xml").is_some() {
        return Err(Error::input("it is a spreadsheet; save the sheet as CSV"));
    }
    if request.options.var.is_none() && ["format", "shape", "data"].iter().all(|part| names.contains(part)) {
        return Ok(Table::Sparse(archive.sparse(request)?.noting_repeats(notes)));
    }
    let chosen = request.choose(&names, |at| archive.open(names[at]).ok()?.0.shape().ok())?;
    archive.read(names[chosen], |header, reader| header.table(reader, request))
}

fn damaged(cause: ZipError) -> Error {
    Error::Input(format!("the archive is cut short or damaged ({cause})"))
}

impl Archive<'_> {
    fn open(&mut self, name: &str) -> Result<(Header, impl Read)> {
        let member = self.zip.by_name(&format!("{name}.npy")).map_err(damaged)?;
        let (packed, size) = (member.compressed_size().min(self.length), member.size());
        match member.compression() {
            CompressionMethod::Stored => check_promise(size as usize, 1, packed)?,
            _ => check_inflation(packed, size)?,
        }
        let mut reader = member.take(size.saturating_add(1));
        Ok((Header::read(&mut reader, size)?, reader))
    }

    fn read<V>(&mut self, name: &str, body: impl FnOnce(&Header, &mut dyn Read) -> Result<V>) -> Result<V> {
        let (header, mut reader) = self.open(name)?;
        let value = body(&header, &mut reader)?;
        // The checksum is compared only at the end of a member.
        io::copy(&mut reader, &mut io::sink())?;
        Ok(value)
    }

    fn indices<I: TryFrom<u64>>(&mut self, name: &str) -> Result<Vec<I>> {
        self.read(name, |header, reader| header.element()?.read_indices(reader, header.count))
    }

    fn sparse<T: Number>(&mut self, request: &Request) -> Result<Compressed<T>> {
        let format = self
            .read("format", |header, reader| if header.count == 1 { header.words(reader) } else { Ok(Vec::new()) })?
            .concat();
        if !["csr", "csc", "coo"].contains(&&*format) {
            return Err(Error::Input(format!("the sparse format {format:.8} cannot be read; save it after .tocsr()")));
        }
        let shape = self.indices("shape")?.try_into().map_err(|_| Error::input("a matrix must have two axes"))?;
        request.admit(shape)?;
        let parts = if format == "coo" { ["data", "row", "col"] } else { ["data", "indptr", "indices"] };
        // A part past the limits is refused before any is inflated.
        parts.iter().try_for_each(|part| self.open(part).map(drop))?;
        let values = self.read("data", |header, reader| header.element()?.read_vector(reader, header.count))?;
        match &*format {
            "csr" => Compressed::from_rows(shape, self.indices("indptr")?, self.indices("indices")?, values),
            "csc" => Compressed::from_columns(shape, self.indices("indptr")?, self.indices("indices")?, values),
            _ => Compressed::from_triplets(
                shape,
                Triplets { rows: self.indices("row")?, columns: self.indices("col")?, values },
            ),
        }
    }
}
