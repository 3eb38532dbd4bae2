//! Which column of the points and which of the labels hold the names that match them.

use super::{parse, source, words};
use crate::Purpose::Points;
use crate::{Columns, DataFrame, Dense, Matrix, NamedLabels, Notes, PointNames, ReadOptions, Result, Wording, read};

/// Each point's label, and the note on the labels.
fn matched(points: &str, columns: Columns, labels: &str) -> Result<(Vec<String>, Notes)> {
    let (frame, _) = parse::<f64>(points, Points, ReadOptions { columns, ..Default::default() })?;
    let names = PointNames { rows: frame.row_names.as_deref(), spare: &frame.spare_names };
    let mut notes = Notes::default();
    let list = read::labels(source(labels), frame.values.n(), names, ReadOptions::default(), &mut notes)?;
    Ok((list.ids.iter().map(|&id| list.names[id].clone()).collect(), notes))
}

#[test]
fn real_ids_beat_a_leftover_index() {
    let by_id = ",id,label\n0,1,q\n1,2,r\n2,3,p\n";
    let by_name = ",cluster\nc,r\na,p\nb,q\n";
    let cases = [
        (",id,x\n0,3,0.5\n1,1,1.5\n2,2,2.5\n", "id", by_id),
        (",id,x\n2,3,0.5\n0,1,1.5\n1,2,2.5\n", "id", by_id),
        ("id,x\n3,0.5\n1,1.5\n2,2.5\n", "id", by_id),
        (",name,x\n0,a,0.5\n1,b,1.5\n2,c,2.5\n", "name", by_name),
        (",name,x\n0,a,0.5\n2,b,1.5\n5,c,2.5\n", "name", by_name),
        (",who,x\n2,a,0.5\n0,b,1.5\n1,c,2.5\n", "who", by_name),
        ("x,who\n0.5,a\n1.5,b\n2.5,c\n", "who", by_name),
        // Labels that have only the index are matched on it.
        (",name,x\n0,a,0.5\n1,b,1.5\n2,c,2.5\n", "name", ",label\n2,r\n0,p\n1,q\n"),
    ];
    for (points, id, labels) in cases {
        let (keep, drop) = (words("x"), words(id));
        for columns in [Columns { keep: &keep, ..Default::default() }, Columns { drop: &drop, ..Default::default() }] {
            assert_eq!(matched(points, columns, labels).expect(points).0, ["p", "q", "r"], "{points:?}");
        }
    }
}

#[test]
fn names_that_match_in_two_ways_or_only_in_part_are_refused() {
    let keep = words("x");
    let columns = Columns { keep: &keep, ..Default::default() };
    let (points, labels) = (",id,x\n0,2,0.5\n1,0,1.5\n2,1,2.5\n", ",label\n0,q\n1,r\n2,p\n");
    assert!(matched(points, columns, labels).unwrap_err().to_string().contains("--id-column"));
    assert_eq!(matched(points, Columns { id: Some("id"), ..columns }, labels).unwrap().0, ["p", "q", "r"]);

    let error = matched(",who,x\n4,a,0.5\n0,b,1.5\n1,c,2.5\n", columns, ",label\nb,q\na,p\nd,r\n").unwrap_err();
    assert!(error.to_string().contains(r#""c" is among the names of the points"#), "{error}");
}

#[test]
fn a_data_frame_is_matched_on_a_column_that_is_left_out() {
    let [index, headings, drop] = ["2 0 1", "name x", "name"].map(words);
    let text = [(0, words("a b c"))];
    let table = DataFrame {
        row_names: Some(&index),
        column_names: Some(&headings),
        text: &text,
        options: ReadOptions { columns: Columns { drop: &drop, ..Default::default() }, ..Default::default() },
        ..Matrix::from(Dense::new(3, 2, vec![0.0, 0.5, 0.0, 1.5, 0.0, 2.5])).into()
    };
    let frame = table.read(Points).unwrap().value;
    let names = PointNames { rows: frame.row_names.as_deref(), spare: &frame.spare_names };
    let labels = NamedLabels { words: words("r p q"), names: Some(words("c a b")) };
    assert_eq!(labels.for_points(3, names, false, Wording::Keywords, &mut Notes::default()).unwrap().ids, [0, 1, 2]);
}

#[test]
fn named_labels_that_go_by_position_say_so() {
    let (labels, notes) = matched("x\n0.5\n1.5\n2.5\n", Columns::default(), ",label\nc,r\n,\na,p\nb,q\n").unwrap();
    assert_eq!(labels, ["r", "p", "q"]);
    assert!(notes.warnings[0].ends_with("they go by position"), "{notes:?}");
    assert!(notes.line().contains("line 3 was skipped as a blank row"), "{notes:?}");
}
