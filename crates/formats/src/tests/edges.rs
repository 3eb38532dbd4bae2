//! Lists of edges.

use super::{assert_refused, parse, words};
use crate::Purpose::{Matrix, Points};
use crate::{Columns, Direction, Frame, Names, ReadOptions, Result};

fn graph(text: &str, direction: Direction) -> Result<Frame<'static>> {
    Ok(parse(text, Matrix, ReadOptions { edges: Some(direction), ..Default::default() })?.0)
}

#[test]
fn every_spelling_of_a_graph_gives_the_same_matrix() {
    let spellings = [
        "0 1 1.5\n1 2 2\n",
        "# FromNodeId\tToNodeId\n30\t20\t2\n10\t20\t1.5\n",
        "source,target,weight\r\na,b,1.5\r\nb,c,2\r\n",
        "u;v;w\n\"a 1\";b;1,5\nb;c;2\n",
        "a b 1,5\nb c 2,0\n",
        "weight,to,from\n1.5,b,a\n2,c,b\n",
        ",source,target,weight\n0,a,b,1.5\n1,b,c,2\n",
        "\"from\" \"to\" \"weight\"\n\"1\" \"a\" \"b\" 1.5\n\"2\" \"b\" \"c\" 2\n",
        "Links\n\n1 2 1.5\n2 1 1.5\n2 3 2\n3 2 2\n",
        "0.000e+00 1.000e+00 1.5\n1.0 2 2\n",
        "0,1,2\na,b,1.5\nb,c,2\n",
        "weight,a,b\n1.5,0,1\n2,1,2\n",
        "Source,Target,Type,Id,Weight\n0,1,Undirected,0,1.5\n1,2,Undirected,1,2\n",
        "a b {'weight': 1.5}\nb c {'weight': 2}\n",
        "a b {'kind': 'x', 'weight': np.float64(1.5)}\nb c {'weight': 2, 'kind': 'y'}\n",
        "#a,b,1.5\nb,%c,2\n%c,b,2\n",
    ];
    for text in spellings {
        let values = graph(text, Direction::Undirected).expect(text).values.into_dense();
        assert_eq!(values, [0.0, 1.5, 0.0, 1.5, 0.0, 2.0, 0.0, 2.0, 0.0], "{text:?}");
    }
}

#[test]
fn nodes_keep_their_names_and_edges_their_direction() {
    let frame = graph("b a\na c\nc c\n", Direction::Directed).unwrap();
    assert_eq!(frame.row_names, Some(words("b a c")));
    assert_eq!(frame.values.into_dense(), [0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0]);

    let keep = words("2 3");
    let columns = Columns { keep: &keep, ..Default::default() };
    let options = ReadOptions { edges: Some(Direction::Undirected), columns, ..Default::default() };
    assert_eq!(parse::<f64>("1999 7 5 x\n2000 7 6 y\n", Matrix, options).unwrap().0.row_names, Some(words("5 6 7")));
}

#[test]
fn a_node_that_is_typed_in_two_ways_is_pointed_out() {
    let options = ReadOptions { edges: Some(Direction::Undirected), ..Default::default() };
    let (_, notes) = parse::<f64>("ann bob\nbob Ann\n", Matrix, options).unwrap();
    assert!(notes.warnings[0].starts_with(r#""ann" and "Ann" differ only in case"#), "{notes:?}");
}

#[test]
fn a_doubtful_list_is_refused_with_its_cause() {
    let faults = [
        ("a b 1\nb a 2\n", "--directed"),
        ("left,right\na,b\nb,c\n", "--names header"),
        ("0 1 1\n1 2\n2 0 1\n", "line 2, column 3: the cell is missing"),
        ("a b\nb c 1\nc a 1\n", "line 1, column 3: the cell is missing"),
        ("0 1 1\n1 2 nan\n", "not a finite number"),
        ("0,1,1\n1,NA,1\n2,0,1\n", "names no node"),
        ("source,target,weight\n,a,1\n,b,2\n", "the cell is empty"),
        ("0 1 1 5\n1 2 1 6\n", "--columns"),
    ];
    for (text, cause) in faults {
        let error = graph(text, Direction::Undirected).expect_err(text).to_string();
        assert!(error.contains(cause), "{text:?} gave: {error}");
    }
}

#[test]
fn edges_that_are_given_as_something_else_name_their_option() {
    let numbered = "0 1 1.0\n1 2 1.0\n0 2 1.0\n2 3 0.1\n3 4 1.0\n4 5 1.0\n3 5 1.0\n";
    for text in [numbered, "a b 1\nb c 2\n", "a b\nb c\n", "source,target,weight\n0,1,1\n1,2,1\n2,0,1\n"] {
        assert_refused(text, Matrix, "--edges");
        assert_refused(text, Points, "--edges");
    }
}

/// The number of nodes of a ring.
const RING: usize = 12;

/// A line for each edge of a ring with chords, whose nodes are numbered from `first`.
fn ring(first: usize, line: impl Fn(usize, usize, usize) -> String) -> String {
    (0..2 * RING).map(|k| line(k, first + k / 2, first + (k / 2 + 1 + k % 2) % RING) + "\n").collect()
}

fn undirected() -> ReadOptions<'static> {
    ReadOptions { edges: Some(Direction::Undirected), ..Default::default() }
}

#[test]
fn a_first_line_that_may_be_a_header_is_asked_about() {
    let pairs = |first| ring(first, |_, a, b| format!("{a},{b}"));
    let weighted = |first| ring(first, |_, a, b| format!("{a} {b} 1.5"));
    let doubtful = [
        ("0,1", pairs(100)),
        ("0,1", pairs(1)),
        ("0,1", pairs(0)),
        ("0 1 2", weighted(1)),
        ("12,24", pairs(0)),
        ("12,24", pairs(1)),
        ("12 24", weighted(0)),
        ("12 12 24", weighted(1)),
    ];
    for (header, edges) in doubtful {
        let text = format!("{header}\n{edges}");
        let error = graph(&text, Direction::Undirected).expect_err(&text).to_string();
        assert!(error.contains("--names header"), "{text:?} gave: {error}");
        let (frame, _) =
            parse::<f64>(&text, Matrix, ReadOptions { names: Some(Names::Header), ..undirected() }).unwrap();
        assert_eq!(frame.values.n(), RING);
    }
    for (text, nodes) in [(pairs(0), RING), (weighted(0), RING), ("0 1\n1 2\n2 3\n".to_owned(), 4)] {
        assert_eq!(graph(&text, Direction::Undirected).expect(&text).values.n(), nodes);
    }
}

#[test]
fn a_column_that_may_be_no_part_of_an_edge_is_asked_about() {
    let numbered = ring(0, |k, a, b| format!("{k},{a},{b}"));
    let timed = ring(0, |k, a, b| format!("{a},{b},{}", 1_000_000_000 + k));
    let doubtful = [
        (format!("edge,a,b\n{numbered}"), "a,b"),
        (numbered, "2,3"),
        (format!("source,target,timestamp\n{timed}"), "source,target"),
        (timed, "1,2"),
        (format!("from,to,year\n{}", ring(0, |k, a, b| format!("{a},{b},{}", 1990 + k))), "from,to"),
        (format!("from,to,Type,Id\n{}", ring(0, |k, a, b| format!("{a},{b},x,{k}"))), "from,to"),
    ];
    for (text, advised) in doubtful {
        let error = graph(&text, Direction::Undirected).expect_err(&text).to_string();
        assert!(error.contains(&format!("--columns {advised}")), "{text:?} gave: {error}");
        let keep = words(&advised.replace(',', " "));
        let options = ReadOptions { columns: Columns { keep: &keep, ..Default::default() }, ..undirected() };
        let (frame, _) = parse::<f64>(&text, Matrix, options).unwrap();
        assert_eq!((frame.values.n(), frame.values.get(0, 1)), (RING, 1.0));
    }
}

#[test]
fn the_note_gives_each_column_its_role() {
    let line = |text| parse::<f64>(text, Matrix, undirected()).unwrap().1.line();
    let roles = r#"column 3 ("from") is the source, column 2 ("to") the target, and column 1 ("w") the weight"#;
    assert!(line("w,to,from\n1.5,b,a\n").contains(roles));
    assert!(line("a,b\n,\nb,c\n").ends_with("and each weight is 1; line 2 was skipped as a blank row"));
    assert_eq!(graph("0 1 {}\n1 2 {}\n", Direction::Directed).unwrap().values.get(1, 2), 1.0);
}
