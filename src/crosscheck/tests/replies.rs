use crate::crosscheck::{Reason, Reply};

fn reply(line: &str) -> Option<Reply> {
    Reply::from_json(line.as_bytes(), "this")
}

#[test]
fn answers_are_read_as_each_language_writes_them() {
    for line in [r#"{"a": [[1]]}"#, r#" {"id": "this", "a": [[1e0]], "error": null, "steps": 3}"#, r#"{"a":1}"#] {
        assert_eq!(reply(line), Some(Reply::Matrix(vec![1.0])), "{line}");
    }
    let not_finite = reply(r#"{"a": [[NaN, -Infinity], [Infinity, null]]}"#).unwrap();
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
