//! What every command promises about its outputs: nothing is replaced unasked, and all appear or none does.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::run::{BINARY, Folder};

/// Every command with two outputs. `FIRST` is an array, and `SECOND` may have any name that ends in `.csv`.
const TWO_OUTPUTS: [&str; 6] = [
    "solve k.csv --eta 1 --out FIRST --certificate SECOND",
    "solve k.csv --eta 1 --exact --out FIRST --coq SECOND",
    "solve k.csv --eta 1 --exact --coq FIRST --certificate SECOND",
    "cluster k.csv --clusters 2 --out FIRST --html SECOND",
    "generate wsbm --size 2 --out FIRST --labels SECOND",
    "generate subspaces --size 2 --out FIRST --labels SECOND",
];
/// Answers every case with one matrix, which is right only for n = 1.
const WRONG_SOLVER: &str = r#"sh -c 'while read l; do echo "{\"a\": [[1]]}"; done'"#;

fn with_input() -> Folder {
    let folder = Folder::new();
    folder.write("k.csv", "0,3,1,1\n3,0,1,1\n1,1,0,3\n1,1,3,0\n");
    folder.write("labels.csv", "0\n0\n1\n1\n");
    folder
}

fn naming(line: &str, first: &str, second: &str) -> String {
    line.replace("FIRST", first).replace("SECOND", second)
}

#[test]
fn two_names_for_one_file_are_refused() {
    let folder = with_input();
    fs::create_dir(folder.path("sub")).unwrap();
    symlink(".", folder.path("here")).unwrap();
    symlink("new.csv", folder.path("dangling.csv")).unwrap();
    folder.write("old.csv", "mine");
    fs::hard_link(folder.path("old.csv"), folder.path("twin.csv")).unwrap();
    let before = folder.names(".");
    for line in TWO_OUTPUTS {
        for second in ["sub/../new.csv", "here/new.csv", "dangling.csv"] {
            folder.run(&naming(line, "new.csv", second)).is_refused("same file");
        }
        folder.run(&naming(line, "old.csv", "twin.csv")).is_refused("same file");
    }
    folder.run("explain k.csv --labels labels.csv --html here/labels.csv").is_refused("same file");
    folder.run("check k.csv old.csv --eta 1 --html twin.csv").is_refused("same file");
    assert_eq!((folder.names("."), folder.read("old.csv")), (before, "mine".into()));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_device_leaves_the_other_output_untouched() {
    let folder = with_input();
    folder.write("old.csv", "mine");
    for name in ["full.csv", "full.npz"] {
        symlink("/dev/full", folder.path(name)).unwrap();
    }
    let before = folder.names(".");
    for line in TWO_OUTPUTS {
        for (first, second) in [("old.csv", "full.csv"), ("new.csv", "full.csv"), ("full.npz", "old.csv")] {
            let outcome = folder.run(&naming(line, first, second));
            outcome.is_refused("cannot be written: No space left");
            let errors: Vec<&str> = outcome.stderr.lines().filter(|line| !line.starts_with("note: ")).collect();
            assert!(matches!(errors[..], [only] if only.starts_with("error: full.")), "{}", outcome.stderr);
        }
    }
    assert_eq!((folder.names("."), folder.read("old.csv")), (before, "mine".into()));
}

#[test]
fn a_limit_on_file_size_is_an_error_that_leaves_nothing() {
    let folder = Folder::new();
    for line in ["generate wsbm --labels l.csv --out k.npz", "conform --answers . --only tiny --out a/b"] {
        let outcome = folder.shell(&format!("ulimit -f 2; dsverify {line}"));
        outcome.is_refused("cannot be written: File too large");
        assert!(outcome.stderr.starts_with("error: ") && folder.names(".").is_empty(), "{}", outcome.stderr);
    }
}

#[test]
fn links_are_followed_and_permissions_kept() {
    let folder = with_input();
    fs::create_dir(folder.path("sub")).unwrap();
    symlink("sub/hop.csv", folder.path("link.csv")).unwrap();
    symlink("a.csv", folder.path("sub/hop.csv")).unwrap();
    folder.run("solve k.csv --eta 1 --out link.csv").exits(0);
    fs::set_permissions(folder.path("sub/a.csv"), fs::Permissions::from_mode(0o600)).unwrap();
    folder.run("cluster k.csv --clusters 2 --out link.csv").exits(0);
    assert!(folder.path("link.csv").is_symlink() && folder.path("sub/hop.csv").is_symlink());
    assert_eq!(folder.read("sub/a.csv"), "0\n0\n1\n1\n");
    assert_eq!(folder.path("sub/a.csv").metadata().unwrap().permissions().mode() & 0o777, 0o600);

    symlink("absent/a.csv", folder.path("lost.csv")).unwrap();
    symlink("loop.csv", folder.path("loop.csv")).unwrap();
    for (out, cause) in [("lost.csv", "folder does not exist"), ("loop.csv", "links"), ("new.csv/", "folder")] {
        folder.run(&format!("solve k.csv --eta 1 --certificate {out}")).is_refused(cause);
    }
}

#[test]
fn a_pipe_takes_every_format_but_an_archive() {
    let folder = with_input();
    for extension in ["npy", "mtx", "mat", "csv"] {
        let solve = "dsverify solve k.csv --eta 1 --out";
        let script = format!("set -e; mkfifo p.X; cat p.X > piped & {solve} p.X; wait; {solve} a.X; cmp piped a.X");
        folder.shell(&script.replace('X', extension)).exits(0);
    }
    folder.shell("mkfifo p.npz; dsverify solve k.csv --eta 1 --out p.npz").is_refused("cannot be written to a pipe");
}

#[test]
fn standard_output_is_added_to_and_never_replaced() {
    let folder = with_input();
    folder.shell("(echo mine; dsverify solve k.csv --eta 1 --json --certificate /dev/stdout) > log").exits(0);
    let log = folder.read("log");
    let lines: Vec<&str> = log.lines().collect();
    assert!(matches!(lines[..], ["mine", first, second] if first.contains("dual") && second.contains("seconds")));
}

#[test]
#[cfg(target_os = "linux")]
fn a_signal_while_writing_leaves_nothing() {
    use rustix::process::{Pid, Signal, kill_process};

    for signal in [Signal::INT, Signal::TERM, Signal::HUP, Signal::KILL] {
        let folder = Folder::new();
        folder.write("k.csv", "mine");
        // A test run in the background inherits ignored signals, and the command would go on ignoring them.
        let mut command = Command::new("env");
        command
            .args(["--default-signal", BINARY])
            .args("generate wsbm --size 800 --out k.csv --labels l.csv".split(' '));
        let mut child = command.current_dir(folder.path(".")).stdout(Stdio::null()).spawn().unwrap();
        let inside = folder.path(".").canonicalize().unwrap();
        let is_draft = |open: fs::DirEntry| {
            open.path().read_link().is_ok_and(|file| file.starts_with(&inside))
                && open.path().metadata().is_ok_and(|found| found.len() > 0)
        };
        while !fs::read_dir(format!("/proc/{}/fd", child.id())).unwrap().flatten().any(is_draft) {
            assert_eq!(child.try_wait().unwrap(), None, "it was never seen writing");
        }
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(signal.as_raw()));
        assert_eq!((folder.names("."), folder.read("k.csv")), (vec!["k.csv".into()], "mine".into()));
    }
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let solver = r#"sh -c 'read l; kill -s HUP $PPID; echo "{\"a\": [[1]]}"'"#;
    let script = format!("trap '' HUP; dsverify conform --only tiny-one-n1-t0.5 -- {solver}");
    assert!(Folder::new().shell(&script).exits(0).stdout.contains("1 of 1 cases pass"));
}

#[test]
fn a_users_file_in_a_folder_of_results_stops_the_run() {
    let conform = format!("conform --only tiny --out . -- {WRONG_SOLVER}");
    let conform_files = ["index.html", "junit.xml", "program.log", "conform.json", "failure-1.json"];
    let vector_files = ["index.json", "schema.json", "VECTORS.md"];
    for (line, names) in [(&*conform, &conform_files[..]), ("vectors --out .", &vector_files[..])] {
        for name in names {
            let folder = Folder::new();
            folder.write(name, r#"{"format": 1, "cases": []}"#);
            folder.shell(&format!("dsverify {line}")).is_refused(&format!("{name}: no earlier run wrote this file"));
            assert_eq!(folder.names("."), [*name]);
        }
    }
}

#[test]
fn vectors_replace_their_own_files_and_no_others() {
    let folder = Folder::new();
    folder.shell("ulimit -n 64; dsverify vectors --out v").exits(0);
    let mut index: Value = serde_json::from_str(&folder.read("v/index.json")).unwrap();
    let mut retired = index["cases"][0].clone();
    retired["id"] = json!("retired");
    index["cases"].as_array_mut().unwrap().push(retired);
    folder.write("v/index.json", index.to_string());
    folder.write("v/cases/retired.json", "ours");
    folder.write("v/cases/mine.json", "mine");
    folder.run("vectors --out v").exits(0);
    assert!(!folder.path("v/cases/retired.json").exists() && folder.read("v/cases/mine.json") == "mine");

    let unlisted = index["cases"].as_array_mut().unwrap().remove(0);
    folder.write("v/index.json", index.to_string());
    folder.run("vectors --out v").is_refused(unlisted["file"].as_str().unwrap());
}

#[test]
fn conform_clears_away_its_stale_files_and_no_others() {
    let folder = Folder::new();
    let conform = |options: &str| folder.shell(&format!("dsverify conform --out out {options} -- {WRONG_SOLVER}"));
    conform("--only tiny").exits(3);
    fs::copy(folder.path("out/failure-1.json"), folder.path("out/failure-3.json")).unwrap();
    conform("--case out/failure-1.json").exits(3);
    assert!(folder.path("out/failure-1.json").exists(), "the run's own input stays");
    conform("--only tiny-one-n1-t0.5").exits(0);
    assert_eq!(folder.names("out"), ["conform.json", "failure-3.json", "index.html", "junit.xml", "program.log"]);

    folder.write("out/index.html", "mine now");
    conform("--only tiny").is_refused("index.html");
    folder.run("report --effort quick --only ding/cor-2.5 --out report").exits(0);
    folder.run("conform --answers . --out report").is_refused("index.html");
}

#[test]
fn a_folder_from_version_0_1_is_recognised() {
    let folder = Folder::new();
    folder.shell(&format!("dsverify conform --only tiny --out . -- {WRONG_SOLVER}")).exits(3);
    // That version listed no files, and left the failures of still earlier runs behind.
    let mut result: Value = serde_json::from_str(&folder.read("conform.json")).unwrap();
    result.as_object_mut().unwrap().remove("files").unwrap();
    folder.write("conform.json", result.to_string());
    fs::copy(folder.path("failure-1.json"), folder.path("failure-3.json")).unwrap();
    folder.write("failure-2.json", "mine");
    folder.run("conform --answers . --only tiny --out .").exits(3);
    assert_eq!(folder.names("."), ["conform.json", "failure-2.json", "index.html", "junit.xml"]);
}

#[test]
fn junit_holds_only_characters_that_xml_allows() {
    let folder = Folder::new();
    let odd = "a\0\u{1}\u{b}\u{1b}\u{fffe}\u{ffff}<z";
    folder.write("case.json", json!({ "id": odd, "family": odd, "hunts": odd, "eta": 1, "k": [[1]] }).to_string());
    folder.write("reply", format!("{}\n", json!({ "error": odd })));
    folder.shell("dsverify conform --case case.json --out out -- sh -c 'read l; cat reply'").exits(3);
    let junit = folder.read("out/junit.xml");
    assert!(junit.contains(&format!("name=\"a{}&lt;z\"", "\u{fffd}".repeat(6))), "{junit}");
    assert!(!junit.contains(|c: char| (c < ' ' && c != '\n') || c > '\u{fffd}'), "{junit}");
}

/// Exit 2 promises that no file was touched.
#[cfg(target_os = "linux")]
#[test]
fn a_full_standard_output_is_not_bad_input() {
    let folder = Folder::new();
    folder.write("k.csv", "0,1\n1,0\n");
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_dsverify"));
    command.arg("solve").arg(folder.path("k.csv")).args(["--eta", "1", "--out"]).arg(folder.path("a.csv"));
    let output = command.stdout(std::fs::File::create("/dev/full").unwrap()).output().unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert!(String::from_utf8_lossy(&output.stderr).contains("standard output") && folder.path("a.csv").exists());
}
