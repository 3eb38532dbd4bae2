use crate::run::Folder;

/// At η = 1/2 its optimum is 3/2 off the diagonal.
pub const K: &str = "0,1,4\n1,0,4\n4,4,0\n";

fn entries(text: &str) -> Vec<f64> {
    text.split([',', '\n']).filter(|cell| !cell.is_empty()).map(|cell| cell.parse().unwrap()).collect()
}

#[test]
fn both_paths_write_the_optimum_in_each_convention() {
    let folder = Folder::new();
    folder.write("k.csv", K);
    for (options, off_diagonal) in [("", 1.5), ("--row-sum 1", 0.5), ("--row-sum 1/n --method qp", 0.5 / 3.0)] {
        let result = folder.run(&format!("solve k.csv --eta 0.5 --out a.csv --json {options}")).exits(0).json();
        let bound = result["error_bound"].as_f64().unwrap();
        for (at, a) in entries(&folder.read("a.csv")).into_iter().enumerate() {
            assert!(
                (a - if at % 4 == 0 { 0.0 } else { off_diagonal }).abs() <= 3.0 * bound * off_diagonal,
                "{options}"
            );
        }
        assert_eq!((&result["n"], &result["eta"], &result["components"]), (&3.into(), &0.5.into(), &1.into()));
        assert!(result["nonzeros_per_row"] == 2.0 && result["seconds"].as_f64().unwrap() > 0.0);
    }
}

#[test]
fn exact_reads_decimals_exactly_and_owns_up_to_rounding_its_output() {
    let folder = Folder::new();
    folder.write("k.csv", "0.1,0\n0,1/10\n");
    let exact = folder.run("solve k.csv --eta 0.3 --exact --out a.csv --json").exits(0).json();
    assert_eq!(folder.read("a.csv"), "7/6,5/6\n5/6,7/6\n");
    assert_eq!(exact["error_bound"], 0.0);
    let rounded = folder.run("solve k.csv --eta 3/10 --exact --out a.npy --json").exits(0).json();
    assert_eq!(rounded["error_bound"], f64::EPSILON);
}

#[test]
fn an_unreached_tolerance_still_writes_the_answer_and_exits_3() {
    let folder = Folder::new();
    folder.write("k.csv", K);
    let outcome = folder.run("solve k.csv --eta 0.7 --tol 1e-20 --out a.csv").exits(3);
    assert!(outcome.stdout.contains("NOT reached"));
    assert_eq!(entries(&folder.read("a.csv")).len(), 9);
}

#[test]
fn support_is_proved_where_no_tie_hides_it() {
    let folder = Folder::new();
    folder.write("k.csv", K);
    let result = folder.run("solve k.csv --eta 0.5 --support --json").exits(0).json();
    assert_eq!(result["support"], serde_json::json!({"verdict": "proved", "positive": 6, "undecided": 0}));
    // The identity is optimal, with the off-diagonal pairs exactly on the edge of being active.
    folder.write("k.csv", "1,0\n0,1\n");
    assert_eq!(folder.run("solve k.csv --eta 0.5 --support --json").json()["support"]["verdict"], "unknown");
}

#[test]
fn bad_input_is_refused_and_touches_no_file() {
    let folder = Folder::new();
    let large = vec![["1"; 501].join(","); 501].join("\n");
    for (k, options, cause) in [
        ("1,nan\n2,1\n", "--eta 1", "finite"),
        ("1,2\ninf,1\n", "--eta 1", "finite"),
        ("1,2\n-inf,-inf\n", "--eta 1", "no feasible"),
        ("1,2\n1e200,1\n", "--eta 1", "1e150"),
        ("", "--eta 1", "k.csv"),
        ("1,2,3\n4,5,6\n", "--eta 1", "square"),
        (K, "--eta 0", "positive"),
        (K, "--eta -1e-3", "positive"),
        (K, "--eta nan", "positive"),
        (K, "--eta -1/2 --exact", "positive"),
        (K, "--eta half", "eta"),
        (K, "--eta 1 --tol 0", "tolerance"),
        (K, "--neighbors 4", "from 1 to 3"),
        (K, "--neighbors 2 --method qp", "needs eta"),
        (K, "", "--eta"),
        ("5\n", "--eta 1 --diagonal forbid", "no feasible"),
        ("5\n", "--eta 1 --diagonal forbid --exact", "no feasible"),
        (&large, "--eta 1 --method qp", "limit of 500"),
        (&large, "--eta 1 --exact", "limit of 500"),
    ] {
        folder.write("k.csv", k);
        folder.write("a.csv", "earlier work");
        folder.run(&format!("solve k.csv --out a.csv --certificate c.json {options}")).is_refused(cause);
        assert!(folder.read("a.csv") == "earlier work" && !folder.path("c.json").exists(), "{options}");
    }
}

#[test]
fn the_input_is_never_overwritten() {
    let folder = Folder::new();
    folder.write("k.csv", K);
    folder.run("solve k.csv --eta 1 --out ./k.csv").is_refused("different files");
    assert_eq!(folder.read("k.csv"), K);
}

#[test]
fn an_answer_too_large_for_memory_is_refused_with_its_size() {
    let folder = Folder::new();
    folder.write("k.mtx", "%%MatrixMarket matrix coordinate real general\n2000000 2000000 1\n1 1 1.0\n");
    folder.run("solve k.mtx --neighbors 1000000").is_refused("smaller eta");
}

#[test]
fn a_limit_of_exact_names_the_option() {
    let folder = Folder::new();
    let table = |rows: usize, columns: usize| format!("{}\n", vec!["0.5"; columns].join(",")).repeat(rows);
    folder.write("k.csv", table(21, 21));
    folder.write("labels.csv", "a\nb\nc\n".repeat(7));
    folder.run("explain k.csv --labels labels.csv --exact").is_refused("--exact takes at most 20 rows");
    for rows in [501, 505] {
        folder.write("tall.csv", table(rows, 2));
        for options in ["--reg 1", "--kernel cosine --eta 1"] {
            folder.run(&format!("solve tall.csv {options} --exact")).is_refused("--exact takes at most 500 rows");
        }
    }
}
