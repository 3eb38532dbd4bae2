//! The record of the Coq proofs, against their sources, the claims and ρ_d. None of this needs Coq.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use dsverify_theory::claims;
use dsverify_theory::proofs::RECORD;
use dsverify_theory::rho::Rho;
use sha2::{Digest, Sha256};

/// Adds the hash of each Coq source at or below `path`.
fn hash_sources(root: &Path, path: &Path, hashes: &mut BTreeMap<String, String>) {
    if path.is_dir() && !path.ends_with("_build") {
        fs::read_dir(path).unwrap().for_each(|entry| hash_sources(root, &entry.unwrap().path(), hashes));
    } else if path.extension().is_some_and(|extension| extension == "v") {
        let name = path.strip_prefix(root).unwrap().to_str().unwrap().replace('\\', "/");
        hashes.insert(name, format!("{:x}", Sha256::digest(fs::read(path).unwrap())));
    }
}

#[test]
fn the_record_is_of_these_sources() {
    let (root, mut found) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("../proofs"), BTreeMap::new());
    hash_sources(&root, &root, &mut found);
    let names = found.keys().chain(RECORD.sources.keys());
    let changed: BTreeSet<_> = names.filter(|&name| found.get(name) != RECORD.sources.get(name)).collect();
    assert!(changed.is_empty(), "the record is stale for {changed:?}; run verify/proofs/check");
}

#[test]
fn every_theorem_that_a_claim_names_is_in_the_record() {
    let named: Vec<_> = claims::ALL.iter().filter_map(|claim| Some((claim.about().id, claim.about().coq?))).collect();
    assert!(!named.is_empty());
    for (id, name) in named {
        assert!(RECORD.theorem(name).is_some(), "{id} names {name}, which Coq has not checked");
    }
}

#[test]
fn every_proposition_theorem_corollary_and_lemma_has_a_proof() {
    let is_result =
        |id: &str| ["prop", "thm", "cor", "lemma"].iter().any(|kind| id.starts_with(&format!("ding/{kind}-")));
    for about in claims::ALL.iter().map(|claim| claim.about()).filter(|about| is_result(about.id)) {
        assert!(about.coq.is_some(), "{}", about.id);
    }
}

#[test]
fn the_manual_lists_exactly_the_claims_without_a_proof() {
    let manual = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/proofs.md")).unwrap();
    let (_, unproved) = manual.split_once("## What is not proved").unwrap();
    for about in claims::ALL.iter().map(|claim| claim.about()) {
        assert_eq!(unproved.contains(&format!("`{}`", about.id)), about.coq.is_none(), "{}", about.id);
    }
}

#[test]
fn the_finite_theory_assumes_nothing() {
    let finite: Vec<_> = RECORD.theorems.iter().filter(|theorem| theorem.file.starts_with("finite/")).collect();
    assert!(!finite.is_empty());
    for theorem in finite {
        assert_eq!(theorem.assumptions, [""; 0], "{}", theorem.name);
    }
}

#[test]
fn rho_lies_inside_each_proved_enclosure() {
    for enclosure in RECORD.theorem("rho_enclosures").unwrap().statement.split("/\\") {
        let words: Vec<_> = enclosure.split_whitespace().collect();
        let [low, "<=", "rho", d, alpha, "<=", high] = words[..] else { panic!("not an enclosure: {enclosure}") };
        let [low, alpha, high] = [low, alpha, high].map(|number| number.parse::<f64>().unwrap());
        let rho = Rho::new(d.parse().unwrap()).unwrap().at(alpha).unwrap().rho;
        // Strictly, since reading an end may have rounded it outwards.
        assert!(low < rho && rho < high, "{rho} breaks {enclosure}");
    }
}
