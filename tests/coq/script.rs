//! `verify/proofs/check FILE.json [CANDIDATE]`, as a user runs it.

use crate::run::{BINARY, Folder, Outcome};
use crate::{PROOFS, VERIFIED};

fn check(folder: &Folder, arguments: &str) -> Outcome {
    std::sync::LazyLock::force(&VERIFIED);
    folder.shell(&format!("DSVERIFY='{BINARY}' '{PROOFS}/check' {arguments}"))
}

/// The lines that say which problem was judged.
fn problem(outcome: Outcome) -> Vec<String> {
    outcome.exits(0).stdout.lines().skip(1).take(2).map(str::to_owned).collect()
}

#[test]
fn every_form_of_one_problem_has_the_digest_that_numpy_gives() {
    let folder = Folder::new();
    folder.write("k.csv", "0,-1,4\n0.5,0,0\n4,3,0\n");
    folder
        .write("k.mtx", "%%MatrixMarket matrix coordinate real general\n3 3 5\n1 2 -1\n1 3 4\n2 1 .5\n3 1 4\n3 2 3\n");
    folder.run("solve k.csv --eta 0.5 --certificate dense.json").exits(0);
    folder.run("solve k.mtx --eta 0.5 --certificate sparse.json").exits(0);
    folder.run("solve k.csv --eta 0.5 --exact --certificate exact.json --coq exact.v").exits(0);
    let expected =
        ["K is 3 x 3, with 0 forbidden pairs and the digest 21b0f10b6df2497db1aff363da4e49de", "eta = 1/2, about 0.5"];
    for file in ["dense.json", "sparse.json", "exact.json", "exact.v"] {
        assert_eq!(problem(check(&folder, file)), expected, "{file}");
    }

    folder.write("thirds.csv", "0,-1/3,4\n0.1,0,-2\n4,3e30,0\n");
    folder.run("solve thirds.csv --eta 2/7 --diagonal forbid --exact --certificate t.json --coq t.v").exits(0);
    let described = problem(check(&folder, "t.json"));
    assert!(described[0].contains("3 forbidden"));
    assert_eq!(described, problem(check(&folder, "t.v")));
}

#[test]
fn the_exits_are_those_of_recheck_and_check() {
    let folder = Folder::new();
    folder.write("k.csv", "1,0\n0,1\n");
    folder.run("solve k.csv --eta 0.7 --certificate c.json --out a.npy").exits(0);
    folder.write("invalid.json", folder.read("c.json").replace("0.7", "0.8"));
    folder.write("empty.json", "{}");
    for (arguments, code) in
        [("c.json", 0), ("invalid.json", 1), ("c.json --tol 1e-30", 3), ("empty.json", 2), ("c.json --tol 0", 2)]
    {
        folder.run(&format!("recheck {arguments}")).exits(code);
        check(&folder, arguments).exits(code);
    }

    folder.write("plan.csv", "0.428571428571,0.071428571429\n0.071428571429,0.428571428571\n");
    folder.write("flat.csv", "1,1\n1,1\n");
    folder.write("nan.csv", "1,1\n1,nan\n");
    folder.write("small.csv", "1\n");
    for (arguments, code) in [
        ("a.npy", 0),
        ("plan.csv", 0),
        ("plan.csv --row-sum 1", 1),
        ("flat.csv", 1),
        ("nan.csv", 1),
        ("small.csv", 2),
        ("missing.csv", 2),
    ] {
        folder.run(&format!("check k.csv --eta 0.7 {arguments}")).exits(code);
        check(&folder, &format!("c.json {arguments}")).exits(code);
    }
    // Poor evidence leaves a right answer undecided, and never calls it wrong.
    folder.run("solve k.csv --eta 0.8 --out b.npy").exits(0);
    check(&folder, "invalid.json b.npy").exits(3);
}

#[test]
fn beside_an_exact_certificate_a_candidate_is_not_rounded() {
    let folder = Folder::new();
    folder.write("k.csv", "2,1,0\n1,3,1\n0,1,1\n");
    folder.run("solve k.csv --eta 7/10 --exact --out a.csv --certificate c.json").exits(0);
    folder.run("solve k.csv --eta 7/10 --exact --out rounded.npy").exits(0);
    check(&folder, "c.json a.csv --tol 1e-30 --row-sum auto --candidate-names none").exits(0);
    check(&folder, "c.json rounded.npy --tol 1e-30").exits(1);
}
