//! The numbers by which a MAT-file names types of element and classes of array.

use std::ops::RangeInclusive;

pub const INT8: u32 = 1;
pub const UINT8: u32 = 2;
pub const INT16: u32 = 3;
pub const UINT16: u32 = 4;
pub const INT32: u32 = 5;
pub const UINT32: u32 = 6;
pub const SINGLE: u32 = 7;
pub const DOUBLE: u32 = 9;
pub const INT64: u32 = 12;
pub const UINT64: u32 = 13;
pub const MATRIX: u32 = 14;
pub const COMPRESSED: u32 = 15;
pub const UTF8: u32 = 16;
pub const UTF16: u32 = 17;
pub const UTF32: u32 = 18;

pub const CELL_CLASS: u32 = 1;
pub const STRUCT_CLASS: u32 = 2;
pub const CHAR_CLASS: u32 = 4;
pub const SPARSE_CLASS: u32 = 5;
pub const DOUBLE_CLASS: u32 = 6;
/// Sparse, double, single and the eight integer classes.
pub const NUMERIC_CLASSES: RangeInclusive<u32> = SPARSE_CLASS..=15;
/// Tables, strings and other objects. They state no size.
pub const OPAQUE_CLASS: u32 = 17;

pub const LOGICAL_FLAG: u32 = 0x200;
pub const COMPLEX_FLAG: u32 = 0x800;
