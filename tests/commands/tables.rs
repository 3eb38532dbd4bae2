//! Tables as people keep them, from the file to the result.

use serde_json::json;

use crate::run::Folder;

const N: usize = 30;
/// Coprime to `N`, so that its multiples visit every point.
const STRIDE: usize = 7;

fn class(i: usize) -> usize {
    i / 10
}

/// Three tight groups, far apart.
fn point(i: usize) -> [f64; 2] {
    [8.0 * class(i) as f64 + (i as f64 + 0.5).sin(), (2.0 * i as f64 + 0.5).cos()]
}

fn coordinates(i: usize) -> String {
    format!("{},{}", point(i)[0], point(i)[1])
}

fn squared_distance(i: usize, j: usize) -> f64 {
    point(i).iter().zip(point(j)).map(|(a, b)| (a - b) * (a - b)).sum()
}

/// A line for each point, taking every `stride`-th.
fn lines(header: &str, stride: usize, line: impl Fn(usize) -> String) -> String {
    header.to_owned() + &(0..N).map(|at| line(at * stride % N) + "\n").collect::<String>()
}

fn matrix(entry: impl Fn(usize, usize) -> f64) -> String {
    lines("", 1, |i| (0..N).map(|j| entry(i, j).to_string()).collect::<Vec<_>>().join(","))
}

fn with_truth() -> Folder {
    let folder = Folder::new();
    folder.write("truth.csv", lines("", 1, |i| class(i).to_string()));
    folder
}

#[track_caller]
fn accuracy(folder: &Folder, arguments: &str) -> f64 {
    folder.run(&format!("cluster {arguments} --clusters 3 --json")).exits(0).json()["acc"].as_f64().unwrap()
}

#[test]
fn a_matrix_and_a_candidate_are_matched_by_name() {
    let folder = Folder::new();
    folder.write("k.csv", ",c,=a,b\n=a,4,0,1\nb,2,1,0\nc,1,4,2\n");
    folder.run("solve k.csv --eta 2 --diagonal forbid --exact --out a.csv --keep-names").exits(0);
    assert_eq!(folder.read("a.csv"), ",'=a,b,c\n'=a,0,3/2,3/2\nb,3/2,0,3/2\nc,3/2,3/2,0\n");
    folder.run("solve k.csv --eta 2 --out a.npy --keep-names").is_refused("only .csv");

    folder.write("k.csv", ",a,b,c\na,0,9,0\nb,9,0,0\nc,0,0,9\n");
    folder.write("a.csv", ",c,a,b\nc,3,0,0\nb,0,3,0\na,0,0,3\n");
    folder.run("check k.csv a.csv --eta 1").exits(0);
    folder.run("check k.csv a.csv --eta 1 --by-position").exits(1);
    folder.write("a.csv", ",a,b,d\na,0,3,0\nb,3,0,0\nd,0,0,3\n");
    folder.run("check k.csv a.csv --eta 1").is_refused("\"c\" is among the names");
}

#[test]
fn labels_follow_the_names_of_the_points() {
    let folder = Folder::new();
    for prefix in ["p", ""] {
        for (point_stride, label_stride) in [(1, STRIDE), (STRIDE, STRIDE), (STRIDE, 1)] {
            folder.write("x.csv", lines(",x,y\n", point_stride, |i| format!("{prefix}{i},{}", coordinates(i))));
            folder.write("y.csv", lines(",label\n", label_stride, |i| format!("{prefix}{i},{}", class(i))));
            assert_eq!(accuracy(&folder, "x.csv --kernel rbf --labels y.csv --out found.csv --keep-names"), 1.0);
        }
    }
    assert!(folder.read("found.csv").starts_with("name,label\n0,0\n7,0\n14,1\n"));
}

#[test]
fn labels_follow_an_id_column_beside_a_leftover_index() {
    let folder = Folder::new();
    let id = |i: usize| 1 + i * STRIDE % N;
    for stride in [1, STRIDE] {
        folder.write("x.csv", lines(",id,x,y\n", stride, |i| format!("{i},{},{}", id(i), coordinates(i))));
        let shifted = |at: usize| (at + STRIDE) % N;
        folder.write("y.csv", lines(",id,label\n", 1, |at| format!("{at},{},{}", id(shifted(at)), class(shifted(at)))));
        assert_eq!(accuracy(&folder, "x.csv --kernel rbf --columns x,y --labels y.csv"), 1.0);
    }
}

#[test]
fn a_label_or_an_id_is_no_coordinate() {
    let folder = with_truth();
    let noise = |i: usize| format!("{},{}", (i as f64 + 0.5).sin() / 9.0, (i as f64 * 2.3 + 0.5).cos() / 9.0);
    folder.write("noise.csv", lines("x,y,label\n", 1, |i| format!("{},{}", noise(i), class(i))));
    folder.run("cluster noise.csv --kernel rbf --clusters 3").is_refused("--label-column label");
    assert!(accuracy(&folder, "noise.csv --kernel rbf --labels noise.csv") < 0.7);
    assert!(accuracy(&folder, "noise.csv --kernel rbf --label-column label") < 0.7);

    folder.write("leak.csv", lines("", 1, |i| format!("{},{},{}", i % 4 + 5, class(i), i % 5 + 7)));
    folder.run("cluster leak.csv --kernel rbf --clusters 3 --labels truth.csv").is_refused("equals the true labels");

    folder.write("ids.csv", lines("sample_id,x,y\n", 1, |i| format!("{},{}", 1001 + i * STRIDE % N, coordinates(i))));
    assert_eq!(accuracy(&folder, "ids.csv --kernel rbf --labels truth.csv"), 1.0);

    folder.write("trees.csv", lines("", 1, |i| format!("{},{}", coordinates(i), ["oak", "elm", "ash"][class(i)])));
    let explained = folder.run("explain trees.csv --kernel rbf --label-column 3 --json").exits(0);
    assert_eq!(explained.json()["cluster_names"], json!(["ash", "elm", "oak"]));
    assert_eq!(explained.stderr.lines().count(), 1, "{}", explained.stderr);
}

#[test]
fn distances_are_asked_about_and_give_the_rbf_kernel() {
    let folder = with_truth();
    folder.write("d.csv", matrix(|i, j| squared_distance(i, j).sqrt()));
    folder.write("lower.csv", matrix(|i, j| if j < i { squared_distance(i, j).sqrt() } else { 0.0 }));
    for name in ["d.csv", "lower.csv"] {
        folder.run(&format!("cluster {name} --clusters 3")).is_refused("--distances");
        assert_eq!(accuracy(&folder, &format!("{name} --distances --labels truth.csv")), 1.0);
    }
    folder.run("explain d.csv --labels truth.csv").is_refused("--distances");
    // Every second point, since `--exact` takes only small matrices.
    let half = || (0..N).step_by(2);
    let row = |i| half().map(|j| squared_distance(i, j).sqrt().to_string()).collect::<Vec<_>>().join(",") + "\n";
    folder.write("half.csv", half().map(row).collect::<String>());
    folder.write("y.csv", half().map(|i| class(i).to_string() + "\n").collect::<String>());
    folder.run("explain half.csv --labels y.csv --exact").is_refused("--distances");
    folder.run("explain d.csv --labels truth.csv --distances").exits(0);
    assert_ne!(folder.run("cluster d.csv --clusters 3 --similarities").code, 2);

    folder.write("x.csv", lines("", 1, coordinates));
    for bandwidth in ["", "--bandwidth 3"] {
        folder.run(&format!("solve x.csv --kernel rbf {bandwidth} --eta 0.05 --out a.npz")).exits(0);
        folder.run(&format!("check d.csv a.npz --distances {bandwidth} --eta 0.05")).exits(0);
    }
}

#[test]
fn a_list_of_edges_is_a_graph() {
    let folder = Folder::new();
    folder.write("edges.txt", "0 1 1.0\n1 2 1.0\n0 2 1.0\n2 3 0.1\n3 4 1.0\n4 5 1.0\n3 5 1.0\n");
    folder.run("cluster edges.txt --clusters 2").is_refused("--edges");
    let result = folder.run("cluster edges.txt --edges --clusters 2 --json").exits(0).json();
    assert_eq!(result["labels"], json!([0, 0, 0, 1, 1, 1]));
    assert_eq!(result["names"], json!(["0", "1", "2", "3", "4", "5"]));
}

#[test]
fn asymmetry_counts_only_beyond_rounding() {
    let folder = with_truth();
    let rbf = |i, j| (-squared_distance(i, j) / 20.0).exp();
    folder.write("k.csv", matrix(|i, j| if i < j { rbf(i, j).next_up() } else { rbf(i, j) }));
    assert_eq!(accuracy(&folder, "k.csv --normalize l1 --labels truth.csv"), 1.0);
    for line in ["cluster k.csv --clusters 3 --normalize none", "explain k.csv --labels truth.csv --json"] {
        let outcome = folder.run(line).exits(0);
        assert!(!outcome.stdout.contains("symmetric"), "{}", outcome.stdout);
    }

    folder.write("k.csv", matrix(|i, j| rbf(i, j) + if (i, j) == (5, 2) { 0.25 } else { 0.0 }));
    let asymmetry = "K[2,5] and K[5,2] (counting from 0) differ by 2.50e-1";
    folder.run("cluster k.csv --clusters 3 --normalize l1").is_refused(asymmetry);
    assert!(folder.run("cluster k.csv --clusters 3").exits(0).stderr.contains(asymmetry));
}

#[test]
fn sparse_points_stay_sparse() {
    let folder = with_truth();
    let entries = lines("", 1, |i| format!("{0} {1} 1\n{0} {2} 0.25", i + 1, class(i) + 1, 1000 * (i + 1)));
    folder.write("x.mtx", format!("%%MatrixMarket matrix coordinate real general\n{N} 200000 {}\n{entries}", 2 * N));
    for kernel in ["cosine", "abs-inner", "rbf"] {
        assert_eq!(accuracy(&folder, &format!("x.mtx --kernel {kernel} --labels truth.csv")), 1.0);
        // A certificate holds the points as the solver does, and their zeros would take megabytes.
        folder.run(&format!("solve x.mtx --kernel {kernel} --eta 0.01 --certificate c.json")).exits(0);
        assert!(folder.read("c.json").len() < 50_000);
    }
    let explained = folder.run("explain x.mtx --kernel cosine --labels truth.csv --json").exits(0).json();
    assert_eq!(explained["false_connections"], 0);
}
