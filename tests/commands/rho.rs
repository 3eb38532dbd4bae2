use crate::run::Folder;

#[test]
fn it_evaluates_and_inverts() {
    let folder = Folder::new();
    let number =
        |line: &str, key: &str| folder.run(&format!("rho --json {line}")).exits(0).json()[key].as_f64().unwrap();
    assert!((number("--dim 3 --alpha 1/4", "rho") - 0.125).abs() < 1e-15);
    assert!((number("--dim 3 --inverse 0.125", "alpha") - 0.25).abs() < 1e-15);
    assert_eq!(number("--dim 3 --alpha -1e-1", "rho"), 0.7);
    assert_eq!(number("--dim 3 --inverse 1", "alpha"), -0.25);
    // ρ = 3.16755506233909e-26999.
    assert!((number("--dim 10000 --alpha 0.499999", "log_rho") / -62_166.341_965_729_65 - 1.0).abs() < 1e-11);
}

#[test]
fn bad_arguments_are_refused() {
    let folder = Folder::new();
    folder.run("rho --dim 0 --alpha 0.1").is_refused("dimension is 0");
    folder.run("rho --dim 3 --alpha nan").is_refused("nan");
    folder.run("rho --dim 3 --inverse -1").is_refused("not negative");
    folder.run("rho --dim 3").is_refused("--alpha");
    folder.run("rho --dim 3 --alpha 0 --inverse 1").is_refused("cannot be used with");
}
