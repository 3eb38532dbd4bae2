use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use crate::run::Folder;

fn table(rows: usize, columns: usize, mut entry: impl FnMut(usize, usize) -> f64) -> String {
    (0..rows).map(|i| (0..columns).map(|j| entry(i, j).to_string()).collect::<Vec<_>>().join(",") + "\n").collect()
}

/// `x.csv` holds `size` points around each of these places on a line, and `y.csv` their groups.
fn blobs(places: &[f64], size: usize) -> Folder {
    let (folder, mut random, n) = (Folder::new(), ChaCha8Rng::seed_from_u64(0), places.len() * size);
    let coordinate = |i: usize, j| random.random_range(-1.0..1.0) + if j == 0 { places[i / size] } else { 0.0 };
    folder.write("x.csv", table(n, 3, coordinate));
    folder.write("y.csv", table(n, 1, |i, _| (i / size) as f64));
    folder
}

#[test]
fn every_normalisation_and_embedding_separates_blobs() {
    let folder = blobs(&[0.0, 4.0, 8.0], 60);
    for (options, used) in [
        ("", "l2"),
        ("--neighbors 20 --unit-rows", "l2"),
        ("--neighbors 20 --degree-weighted", "l2"),
        ("--eta 0.05 --power-steps 300", "l2"),
        ("--normalize kl", "kl"),
        ("--normalize l1", "l1"),
        ("--normalize none", "none"),
    ] {
        let line = format!("cluster x.csv --kernel rbf --bandwidth 4 --clusters 3 --labels y.csv --json {options}");
        let result = folder.run(&line).exits(0).json();
        assert_eq!((&result["acc"], &result["nmi"], &result["normalize"]), (&json!(1.0), &json!(1.0), &json!(used)));
        assert_eq!(result["eta"].is_null(), matches!(used, "kl" | "none"), "{options}");
    }
}

#[test]
fn the_chosen_eta_can_be_typed_again_and_threads_change_nothing() {
    let folder = blobs(&[0.0, 1.5, 3.0], 200);
    let run = |options: &str| folder.run(&format!("cluster x.csv --kernel rbf --clusters 3 --json {options}")).json();
    let (one, three) = (run("--threads 1"), run("--threads 3"));
    assert_eq!((&one["labels"], &one["eigenvalues"]), (&three["labels"], &three["eigenvalues"]));
    assert_eq!(one["labels"], run(&format!("--eta {}", one["eta"]))["labels"]);
}

#[test]
fn a_shattered_graph_is_mended() {
    // Tight knots of 20 points hold all their own connections at first. They lie in two distant rows.
    let places: Vec<f64> = (0..12).map(|knot| f64::from(6 * knot + knot / 6 * 30)).collect();
    let folder = blobs(&places, 20);
    let result = folder.run("cluster x.csv --kernel rbf --clusters 2 --json").exits(0).json();
    assert_eq!((&result["sizes"], &result["components"]), (&json!([120, 120]), &json!(2)));
    assert!(result["notes"][0].as_str().unwrap().contains("fell apart"));
}

#[test]
fn a_sparse_graph_of_many_components_is_left_alone_and_recovered() {
    let (folder, n, k) = (Folder::new(), 4000, 40);
    let edges: String = (k..n).map(|i| format!("{} {}\n", i + 1, i % k + (i / k - 1) / 2 * k + 1)).collect();
    folder.write("g.mtx", format!("%%MatrixMarket matrix coordinate pattern symmetric\n{n} {n} {}\n{edges}", n - k));
    folder.write("y.csv", table(n, 1, |i, _| (i % k) as f64));
    let result = folder.run("cluster g.mtx --clusters 40 --labels y.csv --json").exits(0).json();
    assert_eq!((&result["acc"], &result["normalize"]), (&json!(1.0), &json!("none")));
    assert!(result["bound"]["misplaced_volume"].as_f64().unwrap() < 1e-20);
}

#[test]
fn labels_and_the_page_are_written() {
    let folder = blobs(&[0.0, 5.0], 20);
    std::fs::rename(folder.path("x.csv"), folder.path("a&b.csv")).unwrap();
    let printed = folder.run("cluster a&b.csv --kernel rbf --clusters 2 --out found.csv --html page.html").exits(0);
    assert!(
        ["sizes", "conductances", "eigengap", "bound", "Chose eta"].iter().all(|word| printed.stdout.contains(word))
    );
    assert_eq!(folder.read("found.csv"), folder.read("y.csv"));
    let page = folder.read("page.html");
    assert!(page.contains("a&amp;b.csv") && page.contains("A, as clustered") && page.contains("Spectrum"));
}

#[test]
fn the_parts_and_the_figure_are_written() {
    let folder = blobs(&[0.0, 5.0], 20);
    let line = "cluster x.csv --kernel rbf --clusters auto --embedding e.csv --graph g.csv --svg f.svg --json";
    let result = folder.run(line).exits(0).json();
    let rows = |name: &str| -> Vec<Vec<f64>> {
        folder.read(name).lines().map(|row| row.split(',').map(|x| x.parse().unwrap()).collect()).collect()
    };
    assert_eq!(rows("e.csv"), [vec![vec![1.0, 0.0]; 20], vec![vec![0.0, 1.0]; 20]].concat());
    assert!(rows("g.csv").iter().all(|row| (row.iter().sum::<f64>() - 40.0).abs() < 1e-3));
    let again = folder.run("cluster g.csv --normalize none --clusters 2 --json").exits(0).json();
    assert_eq!(again["labels"], result["labels"]);
    let figure = folder.read("f.svg");
    assert!(figure.starts_with("<svg xmlns") && figure.contains("Spectrum") && figure.matches("</svg>").count() == 4);
}

#[test]
fn a_k_without_edges_is_exit_3() {
    let folder = Folder::new();
    folder.write("k.csv", table(12, 12, |i, j| f64::from(i == j)));
    for options in ["", "--normalize l2", "--eta 1 --diagonal keep", "--kernel rbf", "--kernel cosine", "--kernel lsr"]
    {
        let printed = folder.run(&format!("cluster k.csv --clusters 3 {options}")).exits(3).stdout;
        assert!(printed.contains("no edges to cluster by"), "{options}: {printed}");
    }
    assert_eq!(folder.run("cluster k.csv --clusters auto --json").exits(0).json()["clusters"], 1);
}

#[test]
fn tiny_inputs_are_clustered() {
    let folder = Folder::new();
    for n in 1..=4 {
        folder.write("k.csv", table(n, n, |i, j| 1.0 + (i * j) as f64));
        for input in ["--normalize l2", "--kernel rbf", "--kernel lsr", ""] {
            folder.run(&format!("cluster k.csv {input} --clusters auto")).exits(0);
        }
        for (k, input) in (1..=n).flat_map(|k| [(k, "--normalize l2"), (k, "--kernel rbf"), (k, "")]) {
            let result = folder.run(&format!("cluster k.csv {input} --clusters {k} --json --html page.html")).exits(0);
            assert_eq!(result.json()["sizes"].as_array().unwrap().len(), k);
        }
    }
}

#[test]
fn bad_requests_name_their_cause() {
    let folder = Folder::new();
    folder.write("negative.csv", "0,1,-2\n1,0,3\n-2,3,0\n");
    folder.write("star.csv", "0,1,1\n1,0,0\n1,0,0\n");
    folder.write("zero.csv", "1,2\n0,0\n3,1\n");
    folder.write("short.csv", "0\n1\n");
    for (line, cause) in [
        ("star.csv --clusters 4", "only 3 points"),
        ("star.csv --clusters 0", "at least one cluster"),
        ("star.csv --clusters many", "whole number, or auto"),
        ("star.csv --clusters 2 --regularize -1", "regularize is -1"),
        ("star.csv --clusters 2 --regularize nan", "regularize is NaN"),
        ("star.csv --clusters 2 --kernel rbf --signs absolute", "only to a matrix"),
        ("star.csv --clusters 2 --graph a.csv --embedding a.csv", "same file"),
        ("star.csv --clusters 2 --labels short.csv", "2 labels"),
        ("star.csv --clusters 2 --restarts 0", "restarts is 0"),
        ("star.csv --clusters 2 --out star.csv", "different files"),
        ("zero.csv --clusters 2 --kernel abs-inner", "zero vector"),
        ("negative.csv --clusters 2 --normalize none", "negative weights"),
        ("negative.csv --clusters 2 --normalize kl", "negative weights"),
        ("star.csv --clusters 2 --normalize kl", "no doubly stochastic scaling"),
        ("star.csv --clusters 2 --normalize none --eta 1", "eta applies only"),
        ("star.csv --clusters 2 --normalize l1 --neighbors 2", "only the l2 projection"),
    ] {
        folder.run(&format!("cluster {line}")).is_refused(cause);
    }
    folder.run("cluster negative.csv --clusters 2").exits(0);
}

#[test]
fn the_help_says_that_gamma_is_chosen() {
    assert!(Folder::new().run("cluster -h").stdout.contains("lsr kernel [default: it is chosen"));
}
