//! The folder that a conformance run goes to. A run replaces or removes only the files of an earlier run.

use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::crosscheck::cases::Case;
use crate::crosscheck::{Conformance, Counts, FORMAT, MAX_FAILURES, TRANSPORT_FORMAT};
use crate::formats::{ResultFolder, json_line};
use crate::report::crosscheck::{conform_page, junit};
use crate::{Monitor, Result};

/// The file that a reader starts from.
pub const PAGE: &str = "index.html";
const JSON: &str = "conform.json";
const JUNIT: &str = "junit.xml";
const LOG: &str = "program.log";

/// Failures are numbered from 1.
pub(super) fn failure_file(number: usize) -> String {
    format!("failure-{number}.json")
}

pub(super) struct Folder {
    folder: ResultFolder,
    /// An earlier run's file that this run reads its case from, and so keeps.
    kept: Option<String>,
}

/// What matters here of an earlier `conform.json`.
#[derive(Deserialize)]
struct Earlier {
    format: u32,
    #[serde(rename = "counts")]
    _counts: Counts,
    #[serde(rename = "failures")]
    _failures: IgnoredAny,
    /// Version 0.1.0 lists none.
    files: Option<Vec<String>>,
}

impl Folder {
    /// Call it before the run, so that a bad folder fails early. It changes nothing.
    pub fn open(path: &Path, case_file: Option<&Path>, has_log: bool) -> Result<Self> {
        let mut folder = ResultFolder::open(path)?;
        folder.adopt(earlier_files(&folder));
        let kept = case_file.and_then(|case_file| folder.spare(case_file));
        for name in [JSON, JUNIT, PAGE].into_iter().chain(has_log.then_some(LOG)) {
            folder.check_free(name)?;
        }
        Ok(Self { folder, kept })
    }

    /// Writes every file of the run or none, and lists them in `result`.
    pub fn write(
        self,
        result: &mut Conformance,
        solver: &str,
        log: Option<Vec<u8>>,
        saves_failures: bool,
        monitor: &Monitor,
    ) -> Result<()> {
        let mut files = vec![
            (JUNIT.to_owned(), junit(result)?.into_bytes()),
            (PAGE.to_owned(), conform_page(result, solver)?.into_bytes()),
        ];
        files.extend(log.map(|log| (LOG.to_owned(), log)));
        if saves_failures {
            for (number, failure) in (1..).zip(&result.failures) {
                files.push((failure_file(number), json_line(&failure.case.clone().stored())?));
            }
        }
        result.files = vec![JSON.to_owned()];
        result.files.extend(files.iter().map(|(name, _)| name.clone()).chain(self.kept));
        files.insert(0, (JSON.to_owned(), json_line(result)?));
        self.folder.write(&files, monitor)
    }
}

/// The files of the run that `folder` holds, if it holds one. Each must be listed, and must still look like ours.
fn earlier_files(folder: &ResultFolder) -> Vec<String> {
    let is_known = |earlier: &Earlier| (FORMAT..=TRANSPORT_FORMAT).contains(&earlier.format);
    let Some(earlier) = folder.read_json(JSON).filter(is_known) else {
        return Vec::new();
    };
    let is_listed = |name: &String| earlier.files.as_ref().is_none_or(|files| files.contains(name));
    let is_intact = |name: &String| folder.read(name).is_some_and(|text| looks_like_ours(name, &text));
    let others = [JUNIT, PAGE, LOG].map(String::from).into_iter().chain((1..=MAX_FAILURES).map(failure_file));
    others.filter(is_listed).filter(is_intact).chain([JSON.to_owned()]).collect()
}

fn looks_like_ours(name: &str, text: &str) -> bool {
    match name {
        JUNIT => text.contains(r#"<testsuite name="dsverify conform""#),
        PAGE => text.contains("cases pass</title>") && text.contains("Written by dsverify"),
        // A program's output follows the id of its case, in brackets.
        LOG => text.is_empty() || text.starts_with('[') && text.contains("]\n"),
        _ => text.starts_with(r#"{"format":"#) && Case::from_json(text).is_ok(),
    }
}
