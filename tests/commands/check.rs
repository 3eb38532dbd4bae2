use crate::run::Folder;

/// The optimum at η = 1/2 is 3/2 off the diagonal.
fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("k.csv", "0,1,4\n1,0,4\n4,4,0\n");
    folder.write("right.csv", "0,0.5,0.5\n0.5,0,0.5\n0.5,0.5,0\n");
    folder
}

#[test]
fn the_exit_code_follows_the_verdict() {
    let folder = folder();
    let pass = folder.run("check k.csv right.csv --eta 1/2 --json").exits(0).json();
    assert_eq!((&pass["verdict"], &pass["row_sum"]), (&"pass".into(), &"1".into()));
    assert!(pass["distance"][1].as_f64().unwrap() <= 1e-6);
    let undecided = folder.run("check k.csv right.csv --eta 0.5 --tol 1e-30 --json").exits(3).json();
    assert_eq!(undecided["verdict"], "undecided");

    folder.run("solve k.csv --eta 4 --out other.npz").exits(0);
    let wrong = folder.run("check k.csv other.npz --eta 2 --json").exits(1).json();
    assert_eq!((&wrong["diagnoses"][0]["kind"], &wrong["diagnoses"][0]["eta"]), (&"other-eta".into(), &4.0.into()));
}

#[test]
fn nan_in_a_candidate_is_a_finding_and_names_stay_text() {
    let folder = folder();
    folder.write("<b>.csv", "0,1,1\n1,nan,1\n1,1,0\n");
    let result = folder.run("check k.csv <b>.csv --eta 0.5 --html page.html --json").exits(1).json();
    assert_eq!(result["diagnoses"][0]["kind"], "not-finite");
    assert!(result["distance"][0].as_f64().unwrap() > 1e300);
    let page = folder.read("page.html");
    assert!(page.contains("&lt;b&gt;.csv") && !page.contains("<b>") && page.contains("<svg"));
}

#[test]
fn bad_input_is_not_a_verdict() {
    let folder = folder();
    folder.write("small.csv", "1,1\n1,1\n");
    folder.run("check k.csv small.csv --eta 0.5").is_refused("small.csv: the candidate is 2 × 2, but K is 3 × 3");
    folder.run("check k.csv absent.npy --eta 0.5").is_refused("absent.npy");
    folder.run("check k.csv right.csv --eta 0").is_refused("eta");
    folder.run("check k.csv right.csv --eta 0.5 --tol nan").is_refused("tolerance");
    folder.run("check k.csv right.csv --eta 0.5 --html right.csv").is_refused("different files");
}
