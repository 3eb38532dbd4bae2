//! MATLAB's MAT-file of level 5, which `save -v6` and `save -v7` write: a header, then one element per variable.

pub(super) mod codes;
mod elements;

use std::io::{BufReader, Read, SeekFrom};

use flate2::read::ZlibDecoder;

use self::elements::{Elements, damaged};
use super::binary::{Element, Kind};
use super::input::Input;
use super::limits::{check_inflation, check_promise, zeros};
use super::number::Number;
use super::request::{Content, Purpose, Request};
use super::sparse::{Summed, spanned};
use crate::notes::listed;
use crate::{Error, Matrix, Notes, Result};

pub(super) const HEADER: u64 = 128;
/// More axes, or a longer name, mean that the file is damaged.
const MAX_DESCRIPTION: usize = 4096;
const BYTE: Element = Element { kind: Kind::Unsigned, size: 1, big_endian: false };
/// Each struct on the way to a field takes some of the stack.
const MAX_DEPTH: usize = 32;

pub(super) fn is_header(start: &[u8]) -> bool {
    matches!(start.get(124..), Some([0, 1 | 2, b'I', b'M'] | [1 | 2, 0, b'M', b'I']))
}

pub(super) fn read<T: Number>(
    input: &mut dyn Input,
    length: u64,
    request: &Request,
    notes: &mut Notes,
) -> Result<Content<T>> {
    let mut header = [0; HEADER as usize];
    input.read_exact(&mut header)?;
    if header[124..126].contains(&2) {
        return Err(Error::input(
            "MATLAB v7.3 files are HDF5, which cannot be read; in MATLAB, save it as v7 with save('K.mat', 'K', '-v7')",
        ));
    }
    let mut file = MatFile { input, length, big_endian: header[126] == b'M' };
    let (mut variables, mut position) = (Vec::new(), HEADER);
    while position < length {
        let (mut elements, next) = file.variable_at(position)?;
        let array = Array::read(&mut elements)?;
        // The nameless variable holds MATLAB's private data for objects.
        if !array.name.is_empty() {
            variables.push((array, position));
        }
        position = next;
    }
    let names: Vec<&str> = variables.iter().map(|(array, _)| &*array.name).collect();
    let path: Vec<&str> = request.options.var.map_or_else(Vec::new, |var| var.split('.').collect());
    if path.len() > MAX_DEPTH {
        return Err(Error::TooLarge(format!("a field may lie at most {MAX_DEPTH} structs deep")));
    }
    let chosen = request.choose(path.first().copied(), &names, |at| variables[at].0.shape().ok())?;
    let (mut elements, _) = file.variable_at(variables[chosen].1)?;
    let fields = path.get(1..).unwrap_or_default();
    let content = Array::read(&mut elements)?.descend(fields, &mut elements, request, notes)?;
    elements.finish().map(|()| content)
}

struct MatFile<'a> {
    input: &'a mut dyn Input,
    length: u64,
    big_endian: bool,
}

impl MatFile<'_> {
    /// The elements inside a variable, and the position of the next variable.
    fn variable_at(&mut self, position: u64) -> Result<(Elements<'_>, u64)> {
        self.input.seek(SeekFrom::Start(position))?;
        let (kind, size) = elements::plain_tag(self.input, self.big_endian)?;
        check_promise(size as usize, 1, self.length.saturating_sub(position + 8))?;
        let body = BufReader::new((&mut *self.input).take(size));
        let elements = match kind {
            codes::MATRIX => Elements::new(Box::new(body), size, self.big_endian),
            codes::COMPRESSED => {
                let mut inflated = BufReader::new(ZlibDecoder::new(body));
                let (_, inflated_size) = elements::plain_tag(&mut inflated, self.big_endian)?;
                check_inflation(size, inflated_size)?;
                Elements::new(Box::new(inflated), inflated_size, self.big_endian)
            }
            _ => return Err(damaged()),
        };
        Ok((elements, position + 8 + size))
    }
}

/// What precedes an array's values.
struct Array {
    flags: u32,
    axes: Vec<usize>,
    name: String,
}

impl Array {
    fn read(elements: &mut Elements) -> Result<Self> {
        let flags = *elements.indices::<u32>(2)?.first().ok_or_else(damaged)?;
        let axes = if flags & 0xff == codes::OPAQUE_CLASS { Vec::new() } else { elements.indices(MAX_DESCRIPTION)? };
        let name = elements.characters(MAX_DESCRIPTION)?.into_iter().collect();
        Ok(Self { flags, axes, name })
    }

    fn class(&self) -> u32 {
        self.flags & 0xff
    }

    /// A matrix of characters is a list of words.
    fn shape(&self) -> Result<[usize; 2]> {
        match self.axes[..] {
            [words, _] if self.class() == codes::CHAR_CLASS => Ok([words, 1]),
            [rows, columns] => Ok([rows, columns]),
            _ => Err(Error::Input(format!("{:?} has size {:?}, but a matrix has two axes", self.name, self.axes))),
        }
    }

    /// The content of the field that `fields` leads to from here.
    fn descend<T: Number>(
        &self,
        fields: &[&str],
        elements: &mut Elements,
        request: &Request,
        notes: &mut Notes,
    ) -> Result<Content<T>> {
        let name = &self.name;
        if self.class() != codes::STRUCT_CLASS {
            return match fields.first() {
                None => self.content(elements, request, notes),
                Some(field) => Err(Error::Input(format!("{name:?} is no struct, so it has no field {field:?}"))),
            };
        }
        if self.axes != [1, 1] {
            return Err(Error::Input(format!("{name:?} is an array of structs; save one of them on its own")));
        }
        let known = field_names(elements)?;
        let Some(position) = fields.first().and_then(|field| known.iter().position(|name| name == field)) else {
            let paths: Vec<String> = known.iter().map(|field| format!("{name}.{field}")).collect();
            let option = request.var_option();
            return Err(Error::Input(format!("{name:?} is a struct; pick one of {} with {option}", listed(&paths))));
        };
        for _ in 0..position {
            elements.nested(|_| Ok(()))?;
        }
        elements.nested(|inner| {
            let field = Self { name: format!("{name}.{}", known[position]), ..Self::read(inner)? };
            field.descend(&fields[1..], inner, request, notes)
        })
    }

    fn content<T: Number>(&self, elements: &mut Elements, request: &Request, notes: &mut Notes) -> Result<Content<T>> {
        let is_numeric = codes::NUMERIC_CLASSES.contains(&self.class());
        let is_text = [codes::CELL_CLASS, codes::CHAR_CLASS].contains(&self.class());
        if !(is_numeric || is_text && matches!(request.purpose, Purpose::Labels(_))) {
            return Err(Error::Input(format!(
                "{:?} is not a numeric array; save the matrix as a variable of its own, and words after cellstr",
                self.name
            )));
        }
        if self.flags & codes::COMPLEX_FLAG != 0 {
            return Err(Error::Input(format!("{:?} holds complex numbers; it must be real", self.name)));
        }
        let shape = self.shape()?;
        request.admit(shape)?;
        match self.class() {
            codes::SPARSE_CLASS => self.sparse(elements, shape, notes).map(Content::Numbers),
            codes::CHAR_CLASS => self.words(elements).map(Content::Words),
            codes::CELL_CLASS => {
                (0..shape[0] * shape[1]).map(|_| cell_word(elements)).collect::<Result<_>>().map(Content::Words)
            }
            _ => elements.next(|kind, size, reader| {
                let element = kind?;
                if size / element.size != shape[0] * shape[1] {
                    return Err(damaged());
                }
                element.read_dense(reader, shape, true).map(|dense| Content::Numbers(dense.into()))
            }),
        }
    }

    fn sparse<T: Number>(
        &self,
        elements: &mut Elements,
        shape: [usize; 2],
        notes: &mut Notes,
    ) -> Result<Matrix<'static, T>> {
        let rows = elements.indices(usize::MAX)?;
        let starts = elements.indices(shape[1] + 1)?;
        let count = spanned(&starts, shape[1], rows.len())?;
        let is_logical = self.flags & codes::LOGICAL_FLAG != 0;
        let values = elements.next(|kind, size, reader| {
            let element = kind?;
            if is_logical && element.kind == Kind::Float {
                let mut bytes = zeros(size)?;
                reader.read_exact(&mut bytes)?;
                return logical_values(element, &bytes, count);
            }
            element.read_vector(reader, size / element.size)
        })?;
        let summed = Summed::from_columns(shape, starts, rows, values)?;
        Ok(if is_logical { summed.into_logical() } else { summed.noting_repeats(notes) })
    }

    /// The rows of a matrix of characters, which is stored by column and padded with spaces.
    fn words(&self, elements: &mut Elements) -> Result<Vec<String>> {
        let [rows, _] = self.shape()?;
        let characters = elements.characters(rows.saturating_mul(MAX_DESCRIPTION))?;
        let word = |i| characters.iter().skip(i).step_by(rows).collect::<String>().trim_end().to_owned();
        Ok((0..rows).map(word).collect())
    }
}

/// A struct pads its fields' names with zeros to one length.
fn field_names(elements: &mut Elements) -> Result<Vec<String>> {
    let [length @ 1..=MAX_DESCRIPTION] = elements.indices(1)?[..] else { return Err(damaged()) };
    let characters = elements.characters(length * MAX_DESCRIPTION)?;
    Ok(characters
        .chunks(length)
        .map(|name| name.iter().take_while(|&&character| character != '\0').collect())
        .collect())
}

/// The first `count` values of a logical sparse matrix, whose element is tagged as doubles. Octave does write doubles,
/// but MATLAB writes single bytes. Spare room can make both the same size, so the values must tell.
fn logical_values<T: Number>(tagged: Element, bytes: &[u8], count: usize) -> Result<Vec<T>> {
    let is_truth_value = |value: &T| *value == T::default() || *value == T::from_integer(1);
    match tagged.read_vector(&mut &bytes[..], count) {
        Ok(doubles) if doubles.iter().all(is_truth_value) => Ok(doubles),
        _ => BYTE.read_vector(&mut &bytes[..], count),
    }
}

fn cell_word(elements: &mut Elements) -> Result<String> {
    elements.nested(|cell| {
        let array = Array::read(cell)?;
        if array.class() != codes::CHAR_CLASS || array.shape()?[0] > 1 {
            return Err(Error::input("each cell of a list of labels must hold one word"));
        }
        Ok(array.words(cell)?.concat())
    })
}
