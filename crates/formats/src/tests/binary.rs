//! Binary files that are unusual, damaged, or promise too much.

use std::io::Write;

use super::{archive, assert_refused, dense, parse, sample};
use crate::Rational;
use crate::npy::write_header;
use crate::request::Purpose::{Matrix, Points};

fn npy(descr: &str, shape: &[usize], data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_header(&mut bytes, descr, shape).unwrap();
    [&bytes, data].concat()
}

fn csr(indptr: &[u8], indices: &[u8], data: &[u8]) -> Vec<u8> {
    let vector = |values: &[u8]| npy("|i1", &[values.len()], values);
    let members = [
        ("format", npy("|S3", &[], b"csr")),
        ("shape", vector(&[2, 2])),
        ("indptr", vector(indptr)),
        ("indices", vector(indices)),
        ("data", vector(data)),
    ];
    archive(&members.map(|(name, bytes)| (format!("{name}.npy"), bytes)))
}

#[test]
fn a_header_that_promises_too_much_is_refused() {
    assert_refused(npy("<f8", &[40_000, 40_000], &[0; 64]), Matrix, "promises at least 12800000000 bytes");
    assert_refused(npy("<f8", &[1 << 32, 1 << 32], &[0; 64]), Matrix, "promises");
    assert_refused(archive(&[("K.npy".into(), npy("<f8", &[40_000, 40_000], &[]))]), Matrix, "promises");
    assert_refused("%%MatrixMarket matrix array real general\n40000 40000\n1\n", Matrix, "promises");
    assert_refused("%%MatrixMarket matrix coordinate real general\n9 9 9000000000\n1 1 1\n", Matrix, "promises");
    let mut mat = std::fs::read(sample("general-v5.mat")).unwrap();
    mat[132..136].copy_from_slice(&u32::MAX.to_le_bytes());
    assert_refused(mat, Matrix, "promises");
}

#[test]
fn an_archive_that_inflates_too_far_is_refused() {
    for (size, cause) in [(4_200_000_000u32, "past the limit of 4.00 GB"), (900_000_000, "cannot hold")] {
        let mut packed = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
        packed.write_all(&[14, size].map(u32::to_le_bytes).concat()).unwrap();
        let packed = packed.finish().unwrap();
        let header = &std::fs::read(sample("general-v7.mat")).unwrap()[..132];
        assert_refused([header, &(packed.len() as u32).to_le_bytes(), &packed].concat(), Matrix, cause);

        let mut npz = std::fs::read(sample("general-compressed.npz")).unwrap();
        let directory = memchr::memmem::rfind(&npz, b"PK\x01\x02").unwrap();
        npz[directory + 24..][..4].copy_from_slice(&size.to_le_bytes());
        assert_refused(npz, Matrix, cause);
    }
}

#[test]
fn a_flipped_bit_in_an_archive_is_noticed() {
    let mut npz = std::fs::read(sample("general-dense.npz")).unwrap();
    let value = memchr::memmem::find(&npz, &40f64.to_le_bytes()).unwrap();
    npz[value] ^= 1;
    assert_refused(npz, Matrix, "checksum");
}

#[test]
fn what_cannot_be_read_is_named() {
    assert_refused(npy("<c16", &[1, 1], &[0; 16]), Matrix, "complex");
    assert_refused(npy("|O", &[1, 1], &[0; 16]), Matrix, "pickled");
    assert_refused(npy("<f8", &[1, 1, 2], &[0; 16]), Matrix, "two axes");
    assert_refused(npy("<f8", &[0, 0], &[]), Matrix, "empty");
    assert_refused(npy("<f8", &[1, 2], &[0; 16]), Matrix, "1 × 2");
    assert_refused([&[b' '; 124][..], b"\x00\x02IM"].concat(), Matrix, "'-v7'");
}

#[test]
fn sparse_entries_may_be_unsorted_or_repeated_but_not_out_of_range() {
    assert_eq!(dense(csr(&[0, 3, 4], &[1, 0, 1, 1], &[1, 2, 4, 8]), Matrix).unwrap().values[..], [2.0, 5.0, 0.0, 8.0]);
    assert_refused(csr(&[0, 1, 1], &[2], &[1]), Matrix, "do not fit");
    assert_refused(csr(&[0, 2, 1], &[0, 1], &[1, 1]), Matrix, "do not fit");
    assert_refused(csr(&[0, 1, 1], &[255], &[1]), Matrix, "-1 is out of range");
}

#[test]
fn wide_integers_are_exact_under_exact() {
    let bytes = npy("<u8", &[1, 1], &u64::MAX.to_le_bytes());
    let (table, _) = parse::<Rational>(&bytes, Matrix, Default::default()).unwrap();
    assert_eq!(table.values.into_dense(), [Rational::from(u64::MAX)]);
}

#[test]
fn a_wide_array_in_column_order_is_turned_round() {
    let (rows, columns) = (5, 300);
    let data: Vec<u8> =
        (0..rows * columns).flat_map(|at| ((at % rows * columns + at / rows) as u16).to_le_bytes()).collect();
    let mut bytes = npy("<u2", &[rows, columns], &data);
    let order = memchr::memmem::find(&bytes, b"False").unwrap();
    bytes[order..][..5].copy_from_slice(b"True ");
    assert!(dense(bytes, Points).unwrap().values.into_owned().into_iter().eq((0..1500).map(f64::from)));
}

#[test]
fn what_other_programs_and_older_versions_wrote_is_read() {
    let swap = vec![0.0, 1.0, 1.0, 0.0];
    for name in ["python2.npy", "coords.npz", "logical-spare-room.mat", "boolean-repeats.npz"] {
        let bytes = std::fs::read(sample(&format!("swap-{name}"))).unwrap();
        assert_eq!(dense(bytes, Matrix).unwrap().values, swap, "{name}");
    }
    let fortran = "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 2 1.5D+01\n2 1 1.0d0\n";
    assert_eq!(dense(fortran, Matrix).unwrap().values[..], [0.0, 15.0, 1.0, 0.0]);
    let one_percent = "%MatrixMarket matrix coordinate pattern symmetric\n2 2 1\n2 1\n";
    assert_eq!(dense(one_percent, Matrix).unwrap().values, swap);
    assert_eq!(dense(",a,b\na,False,True\nb,TRUE,FALSE\n", Matrix).unwrap().values, swap);
}

#[test]
fn a_field_of_a_struct_is_reached_by_its_path() {
    let bytes = std::fs::read(sample("struct.mat")).unwrap();
    let read = |var| parse::<f64>(&bytes, Matrix, crate::ReadOptions { var: Some(var), ..Default::default() });
    assert_eq!(read("Problem.A").unwrap().0.values.into_dense(), [0.0, 1.0, 1.0, 0.0]);
    assert_eq!(read("Problem.aux.W").unwrap().0.values.into_dense(), [1.0, 2.0, 3.0, 4.0]);
    assert!(read("Problem.A.B").unwrap_err().to_string().contains("no struct"));
    assert_refused(&bytes, Matrix, r#"pick one of "Problem.name", "Problem.A", "Problem.aux" with --var"#);
}

#[test]
fn a_gzip_file_is_held_to_its_checksum_and_to_the_limit() {
    let gzip = |bytes: &[u8]| {
        let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        packed.write_all(bytes).unwrap();
        packed.finish().unwrap()
    };
    let two_members = [gzip(b"0,1\n"), gzip(b"2,0\n")].concat();
    assert_eq!(dense(&two_members, Matrix).unwrap().values[..], [0.0, 1.0, 2.0, 0.0]);
    assert_refused(&two_members[..two_members.len() - 3], Matrix, "cut short or damaged");
    let bomb = gzip(&vec![b'0'; 1 << 22]).repeat(250);
    assert!(matches!(dense(bomb, Matrix), Err(crate::Error::TooLarge(cause)) if cause.contains("1 GB")));
}

#[test]
fn a_long_double_past_the_largest_float_is_refused() {
    let huge: u128 = if cfg!(target_arch = "x86_64") { 0x7000 << 64 | 1 << 63 } else { 0x7000 << 112 };
    assert_refused(npy("<f16", &[1, 1], &huge.to_le_bytes()), Matrix, "too large");
}
