//! Witnesses stand alone: the committed ones refute their claims, and edited ones do not.

use std::path::Path;

use dsverify::Monitor;
use dsverify::proposers::SOLVERS;
use dsverify::theory::claim::{About, Claim, Instance, Outcome, Plan, Testable, Verdict};
use dsverify::theory::{Recheck, claims, recheck};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

fn committed(id: &str) -> Value {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("reports/witnesses/{}.json", id.replace('/', "-")));
    serde_json::from_str(&std::fs::read_to_string(&path).unwrap_or_else(|_| panic!("{path:?} is missing"))).unwrap()
}

fn refuted_ids() -> impl Iterator<Item = &'static str> {
    claims::ALL
        .iter()
        .map(|claim| claim.about())
        .filter(|about| about.expected == Verdict::Refuted)
        .map(|about| about.id)
}

fn edited(id: &str, pointer: &str, value: Value) -> Recheck {
    let mut witness = committed(id);
    *witness.pointer_mut(pointer).unwrap() = value;
    recheck(&witness.to_string()).unwrap()
}

#[test]
fn every_committed_witness_refutes_its_claim_but_not_the_amendment() {
    for id in refuted_ids() {
        assert!(recheck(&committed(id).to_string()).unwrap().valid, "{id}");
        let amended = claims::find(id).unwrap().about().amended_by;
        assert!(!edited(id, "/claim", json!(amended)).valid, "{id}");
    }
}

#[test]
fn a_witness_that_no_longer_refutes_is_rejected() {
    for (id, pointer, value, cause) in [
        ("ding/cor-2.4", "/instance/sigma/0", json!(1), "holds"),
        ("ding/cor-2.4", "/instance/eta", json!("1/6"), "hypothesis"),
        ("ding/cor-2.4", "/instance/eta", json!("1/4"), "no stored dual"),
        ("ding/cor-2.4", "/instance/k/0/1", json!("3"), "symmetric"),
        ("ding/cor-2.4", "/proposals/0/value/u/0", json!("7"), "no stored dual"),
        ("ding/cor-2.4", "/proposals", json!([]), "no stored dual"),
        ("ding/remark-3.6", "/instance/cosine", json!("99/100"), "holds"),
        ("ding/remark-3.6", "/instance/dimensions/0", json!(1), "hypothesis"),
        ("ding/footnote-9", "/instance/x/2", json!("1"), "holds"),
        ("ding/footnote-9", "/instance/points/0/0", json!("2"), "unit vectors"),
        ("ding/lemma-a.1/range", "/instance/eta0", json!("1/2"), "holds"),
        ("ding/def-3.3/range", "/instance/alpha", json!("1/2"), "holds"),
        ("ding/def-3.3/range", "/instance/alpha", json!("2"), "hypothesis"),
    ] {
        let Recheck { valid, reason, .. } = edited(id, pointer, value);
        assert!(!valid && reason.contains(cause), "{id} at {pointer}: {reason}");
    }
}

/// The committed witnesses are rewritten with each report. This one is not, since users keep theirs.
#[test]
fn a_witness_of_format_1_still_opens() {
    let text = r#"{"format": 1, "claim": "ding/cor-2.4",
        "instance": {"eta": "1/5", "labels": [0, 0, 0, 0, 1], "sigma": [2, 1], "k": [["0", "2", "0", "1", "0"],
            ["2", "0", "1", "0", "0"], ["0", "1", "0", "2", "0"], ["1", "0", "2", "0", "0"], ["0", "0", "0", "0", "2"]]},
        "proposals": [{"kind": "dual", "value": {"u": ["1", "0", "1", "0", "1/2"], "v": ["1", "0", "1", "0", "1/2"]}}]}"#;
    assert!(recheck(text).unwrap().valid);
}

#[test]
fn an_unknown_format_or_claim_is_an_error() {
    for text in [
        r#"{"format": 2, "claim": "ding/cor-2.4", "instance": {}}"#,
        r#"{"format": 1, "claim": "x", "instance": {}}"#,
        "{",
    ] {
        assert!(recheck(text).is_err(), "{text}");
    }
}

/// The pointers to a value's fields, and to the first element of each list.
fn pointers(value: &Value, at: &str) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(fields) => fields.iter().map(|(key, field)| (format!("{at}/{key}"), field)).collect(),
        Value::Array(items) => items.first().map(|item| (format!("{at}/0"), item)).into_iter().collect(),
        _ => Vec::new(),
    };
    children.into_iter().flat_map(|(at, child)| [pointers(child, &at), vec![at]].concat()).collect()
}

#[test]
fn no_edit_of_an_instance_panics_or_refutes_a_true_claim() {
    let edits = [json!(0), json!(-1), json!(0.5), json!(u64::MAX), json!("0"), json!("-1"), json!("1"), json!([])];
    for claim in claims::ALL {
        let (about, instance) = (claim.about(), claim.replay(0, 10, SOLVERS).instance);
        for (pointer, edit) in
            pointers(&instance, "").iter().flat_map(|pointer| edits.iter().map(move |edit| (pointer, edit)))
        {
            let mut instance = instance.clone();
            *instance.pointer_mut(pointer).unwrap() = edit.clone();
            let found = recheck(&json!({ "format": 1, "claim": about.id, "instance": instance }).to_string()).unwrap();
            assert!(!found.valid || about.expected == Verdict::Refuted, "{} with {edit} at {pointer}", about.id);
        }
    }
}

#[derive(Serialize, Deserialize)]
struct List(Vec<i64>);

impl Instance for List {
    fn validate(&self) -> Result<(), String> {
        Ok(())
    }
}

/// The false claim that no list holds a number above 900.
const fn all_small(about: About) -> Claim<List, ()> {
    Claim {
        about,
        landmarks: Vec::new,
        generate: |draw| List((0..draw.size(1..=30)).map(|_| draw.integer(0..=1000)).collect()),
        judge: |list, _, _| Ok(Outcome::held_if(list.0.iter().all(|&x| x <= 900), String::new)),
        mutants: &[((), "The same claim")],
    }
}

#[test]
fn a_refutation_is_shrunk_but_floats_never_refute() {
    let plan = Plan { seed: 3, instances: 20, solvers: SOLVERS, monitor: &Monitor::default() };
    let exact = all_small(About::EXACT).run(&plan).unwrap();
    assert_eq!(exact.witness.unwrap().instance, json!([901]));
    assert_eq!(exact.mutants[0].killed_by, None, "a refutation of the claim itself kills no mutant");
    let float = all_small(About::FLOAT).run(&plan).unwrap();
    assert_eq!((float.counts.verdict(), float.witness), (Verdict::Undecided, None));
}
