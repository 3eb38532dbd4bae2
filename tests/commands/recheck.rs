use serde_json::Value;

use crate::run::Folder;
use crate::solve::K;

fn certificate(folder: &Folder, input: &str, options: &str) -> Value {
    folder.write("k.csv", input);
    folder.run(&format!("solve k.csv --eta 0.5 --certificate c.json {options}")).exits(0);
    std::fs::remove_file(folder.path("k.csv")).unwrap();
    assert_eq!(folder.run("recheck c.json --json").exits(0).json()["verdict"], "valid", "{options}");
    serde_json::from_str(&folder.read("c.json")).unwrap()
}

/// The reason for which a certificate is rejected once one value is replaced.
fn rejection(folder: &Folder, mut certificate: Value, place: &str, value: impl Into<Value>) -> String {
    *certificate.pointer_mut(place).unwrap() = value.into();
    folder.write("changed.json", certificate.to_string());
    let result = folder.run("recheck changed.json --json").exits(1).json();
    assert_eq!(result["verdict"], "invalid");
    result["reason"].as_str().unwrap().to_owned()
}

#[test]
fn a_changed_exact_dual_is_rejected_with_the_row_and_the_amount() {
    let folder = Folder::new();
    let valid = certificate(&folder, K, "--exact");
    assert_eq!(
        rejection(&folder, valid, "/exact/dual/u/1", "1/4"),
        "row 1 sums to 3 - 1/2, not to 3 (counting from 0)"
    );
}

#[test]
fn a_float_certificate_proves_its_own_claim_and_no_other() {
    let folder = Folder::new();
    for options in ["", "--method qp", "--diagonal forbid", "--kernel rbf", "--kernel lsr", "--kernel abs-inner"] {
        let valid = certificate(&folder, K, options);
        rejection(&folder, valid.clone(), "/float/error_bound", 1e-17);
        rejection(&folder, valid.clone(), "/float/eta", 0.501);
        assert!(rejection(&folder, valid, "/float/dual/offset/rows/2", 50.0).contains("row 2"), "{options}");
    }
}

/// These files were written by the first release, and must open in every later one.
#[test]
fn stored_certificates_of_format_1_stay_valid() {
    let folder = Folder::new();
    for name in ["exact", "dense", "sparse", "kernel"] {
        let path = format!("{}/tests/data/certificates/format-1-{name}.json", env!("CARGO_MANIFEST_DIR"));
        folder.run_words(&["recheck", &path]).exits(0);
    }
}

#[test]
fn a_file_that_is_no_certificate_is_bad_input() {
    let folder = Folder::new();
    let sparse = r#"{"format":1,"float":{"error_bound":1,"eta":1,"diagonal":"keep","k":{"sparse":{"starts":[0,9,1],
        "columns":[0],"values":[1]}},"dual":{"offset":{"rows":[0,0],"columns":[0,0]},
        "correction":{"rows":[0,0],"columns":[0,0]},"negligible":0}}}"#;
    for (text, cause) in [
        ("1,2\n", "not a certificate"),
        (r#"{"format":2,"anything":0}"#, "format 2"),
        (r#"{"format":1}"#, "`exact` or `float`"),
        (r#"{"format":1,"exact":{"problem":{"k":[["1"]],"eta":"0","diagonal":"keep"},"dual":{"u":[],"v":[]}}}"#, "eta"),
        (sparse, "indices"),
    ] {
        folder.write("c.json", text);
        folder.run("recheck c.json").is_refused(cause);
    }
}
