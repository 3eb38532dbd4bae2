use super::case;
use crate::crosscheck::cases::Problem;
use crate::crosscheck::{Reason, Reply};

/// As a reply to the case with this id, renamed "this".
fn reply_to(id: &str, line: &str) -> Option<Reply> {
    Reply::from_json(line.as_bytes(), &Problem { id: "this".into(), ..case(id) })
}

fn reply(line: &str) -> Option<Reply> {
    reply_to("tiny-one-n1-t0.5", line)
}

#[test]
fn a_plan_goes_under_p_and_a_single_line_may_be_flat() {
    let entries = Some(Reply::Matrix(vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0]));
    let [row, column] = ["transport-shape-line-1x6-t1", "transport-shape-line-6x1-t1"];
    assert_eq!(reply_to(row, r#"{"a": [1], "p": [[1, 2, 3, 4, 5, 6]]}"#), entries);
    for id in [row, column] {
        assert_eq!(reply_to(id, r#"{"p": [1, 2, 3, 4, 5, 6]}"#), entries);
        assert_eq!(reply_to(id, r#"{"a": [1], "reg": 1}"#), None);
    }
    for (line, cause) in [(r#"{"p": [[1, 2, 3, 4, 5, 6]]}"#, "1 × 6, not 6 × 1"), (r#"{"a": [[1]]}"#, "goes under")] {
        assert!(matches!(reply_to(column, line), Some(Reply::None(none)) if none.message.contains(cause)), "{line}");
    }
}

#[test]
fn answers_are_read_as_each_language_writes_them() {
    for line in [r#"{"a": [[1]]}"#, r#" {"id": "this", "a": [[1e0]], "error": null, "steps": 3}"#, r#"{"a":1}"#] {
        assert_eq!(reply(line), Some(Reply::Matrix(vec![1.0])), "{line}");
    }
    let not_finite = reply_to("tiny-loops-n2-t1", r#"{"a": [[NaN, -Infinity], [Infinity, null]]}"#).unwrap();
    assert!(not_finite.matrix().unwrap().iter().all(|a| a.is_nan()));
}

#[test]
fn other_output_is_not_a_reply() {
    for line in ["", "solving", "[[1]]", r#"{"step": 3, "error": 0.5}"#, "{unclosed", r#"{"id": "that", "a": [[1]]}"#] {
        assert_eq!(reply(line), None, "{line}");
    }
}

#[test]
fn refusals_and_garbage_are_told_apart() {
    assert_eq!(reply(r#"{"error": "got\nNaN", "a": null}"#), Some(Reply::none(Reason::Refusal, "got NaN")));
    for line in
        [r#"{"a": [[1, 2]]}"#, r#"{"a": "1"}"#, r#"{"a": [[1"#, "{'a': [[1]]}", r#"{"a": null}"#, r#"{"a": [["x"]]}"#]
    {
        assert!(matches!(reply(line), Some(Reply::None(none)) if none.reason == Reason::Garbage), "{line}");
    }
}
