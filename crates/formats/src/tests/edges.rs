//! Lists of edges.

use super::{assert_refused, parse, words};
use crate::Purpose::{Matrix, Points};
use crate::{Columns, Direction, Frame, ReadOptions, Result};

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
