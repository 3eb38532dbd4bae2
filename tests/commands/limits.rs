//! Under a limit on memory, a job that does not fit is refused with its size, and one that fits is done.

use crate::run::Folder;

/// Of address space, and of data, in units of 1024 bytes.
const LIMITS: [&str; 2] = ["ulimit -v 480000", "ulimit -d 400000"];

#[test]
fn a_job_past_the_limit_is_refused_with_its_size() {
    let folder = Folder::new();
    folder.run("generate wsbm --size 600 --out k.npy").exits(0);
    folder.run("generate subspaces --size 4000 --out x.npy").exits(0);
    for limit in LIMITS {
        let run = |line: &str| folder.shell(&format!("{limit}; dsverify --threads 2 {line}"));
        run("solve k.npy --eta 1").is_refused("MB of memory");
        run("check k.npy k.npy --eta 1").is_refused("MB of memory");
        run("cluster x.npy --kernel rbf --clusters 2 --normalize kl").is_refused("512.00 MB");
        run("solve x.npy --kernel rbf --eta 1 --certificate c.json").is_refused("GB of memory");
        run("generate wsbm --size 2000 --out big.npy").is_refused("800.08 MB");
        run("generate subspaces --size 3000000 --out big.npy").is_refused("1.01 GB");
        run("conform --case /dev/zero -- cat").is_refused("past the limit");
        run("solve k.npy --neighbors 10").exits(0);
    }
    assert_eq!(folder.names("."), ["k.npy", "x.npy"]);
}

#[test]
fn a_factorisation_that_does_not_fit_is_refused_too() {
    let folder = Folder::new();
    folder.run("generate wsbm --size 100 --out k.npy").exits(0);
    folder.shell("ulimit -d 100000; dsverify --threads 2 solve k.npy --eta 1 --method qp").is_refused("memory");
    // The points fit, but not with their factorisation.
    folder.run("generate subspaces --size 1000 --ambient 4000 --out x.npy").exits(0);
    let outcome = folder.shell("ulimit -v 200000; dsverify --threads 1 solve x.npy --kernel lsr --neighbors 5");
    outcome.is_refused("the regression of the points would need");
}

#[test]
fn an_allocation_that_nothing_foresaw_is_a_refusal_too() {
    let folder = Folder::new();
    folder.run("generate wsbm --size 100 --out k.npy").exits(0);
    folder.shell("ulimit -d 50000; dsverify --threads 1 solve k.npy --eta 1 --exact").is_refused("memory");
}
