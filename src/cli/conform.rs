use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::check::Judging;
use super::{Console, Status};
use crate::crosscheck::cases::{self, Case, NON_SYMMETRIC};
use crate::crosscheck::{AnswerFolder, ConformOptions, Conformance, Failure, Program, conform};
use crate::formats::{check_writable, create_folder, write_json, write_text, write_whole};
use crate::{Error, Result, report};

/// Without `--out`, a case of at most this size is spelled out in its replay command.
const MAX_INLINE: usize = 8;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("solver").required(true))]
pub struct Args {
    #[command(flatten)]
    judging: Judging,
    /// Seconds to wait for each reply, the program's start included
    #[arg(long, value_name = "S", default_value = "30", value_parser = seconds, allow_hyphen_values = true)]
    timeout: Duration,
    /// A folder for index.html, junit.xml, conform.json, the shrunk failures and the program's log
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Also run the cases whose K is not symmetric
    #[arg(long)]
    non_symmetric: bool,
    /// Run only these cases or families
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    only: Vec<String>,
    /// Run one case of your own: a JSON file, or the JSON itself
    #[arg(long, value_name = "CASE", conflicts_with_all = ["only", "non_symmetric", "answers"])]
    case: Option<String>,
    /// Show failures as they are, without shrinking them
    #[arg(long)]
    no_shrink: bool,
    /// Grade the files ID.json, ID.npy, ID.csv and so on in this folder, instead of running a program
    #[arg(long, value_name = "DIR", group = "solver")]
    answers: Option<PathBuf>,
    /// A program that reads {"id", "eta", "k"} and writes {"a"} or {"error"}, one line of JSON for each case
    #[arg(last = true, group = "solver")]
    command: Vec<OsString>,
}

fn seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("it must be a positive number of seconds")
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let cases = self.cases()?;
        if let Some(out) = &self.out {
            create_folder(out).and_then(|()| check_writable(&out.join("index.html")))?;
        }
        let check = self.judging.options(console);
        let options =
            ConformOptions { check, shrink: !self.no_shrink && self.case.is_none() && self.answers.is_none() };
        let (result, solver) = match &self.answers {
            Some(folder) => (self.grade(folder, cases, &options)?, folder.display().to_string()),
            None => (
                self.run_program(&cases, &options, &console.program)?,
                shell_line(self.command.iter().map(|word| word.to_string_lossy()))?,
            ),
        };
        if let Some(out) = &self.out {
            write_json(&out.join("conform.json"), &result)?;
            write_text(&out.join("junit.xml"), &report::crosscheck::junit(&result)?)?;
            write_text(&out.join("index.html"), &report::crosscheck::conform_page(&result, &solver)?)?;
        }
        let page =
            self.out.as_ref().map_or_else(String::new, |out| format!("\n\nsee {}", out.join("index.html").display()));
        console.print(&result, format_args!("{result}{page}")).map(|()| result.counts.verdict().into())
    }

    fn cases(&self) -> Result<Vec<Case>> {
        match self.case.as_deref() {
            None => cases::select(&self.only, self.non_symmetric || self.answers.is_some()),
            Some(json) if json.trim_start().starts_with('{') => Ok(vec![Case::from_json(json)?]),
            Some(path) => {
                let case = std::fs::read_to_string(path).map_err(Error::from).and_then(|json| Case::from_json(&json));
                Ok(vec![case.map_err(|error| error.in_file(Path::new(path)))?])
            }
        }
    }

    /// An answer to a non-symmetric case opts in to that case.
    fn grade(&self, folder: &Path, mut cases: Vec<Case>, options: &ConformOptions) -> Result<Conformance> {
        let (answers, are_all_wanted) = (AnswerFolder::open(folder)?, self.non_symmetric || !self.only.is_empty());
        cases.retain(|case| are_all_wanted || case.family != NON_SYMMETRIC || answers.has_answer(&case.problem));
        conform(&cases, |problem| Ok(answers.ask(problem)), options)
    }

    fn run_program(&self, cases: &[Case], options: &ConformOptions, own_name: &str) -> Result<Conformance> {
        let mut program = Program::new(self.command.clone(), self.timeout, options.check.monitor.clone());
        let mut result = conform(cases, |problem| program.ask(problem), options)?;
        let log = program.finish();
        if let Some(out) = &self.out {
            write_whole(&out.join("program.log"), |writer| writer.write_all(&log))?;
        }
        let (row_sum, tolerance, timeout) = (result.row_sum, result.tolerance, self.timeout.as_secs_f64());
        for (number, failure) in (1..).zip(&mut result.failures) {
            let settings = format!("conform --row-sum {row_sum} --tol {tolerance:e} --timeout {timeout} --no-shrink");
            let selection = self.selection(failure, number)?;
            let words =
                [own_name].into_iter().chain(settings.split(' ')).map(Into::into).chain(selection.map(Into::into));
            let command = self.command.iter().map(|word| word.to_string_lossy());
            failure.replay = Some(shell_line(words.chain(["--".into()]).chain(command))?);
        }
        Ok(result)
    }

    /// The arguments that pick a failure's case. With `--out` the case is saved for them.
    fn selection(&self, failure: &Failure, number: usize) -> Result<[String; 2]> {
        let Case { problem, .. } = &failure.case;
        Ok(match (&self.case, &self.out) {
            (Some(case), _) => ["--case".into(), case.clone()],
            (None, Some(out)) => {
                let path = out.join(format!("failure-{number}.json"));
                write_json(&path, &failure.case.clone().stored())?;
                ["--case".into(), path.display().to_string()]
            }
            (None, None) if failure.is_shrunk && problem.n() <= MAX_INLINE => {
                ["--case".into(), serde_json::to_string(problem).map_err(Error::input)?]
            }
            (None, None) => ["--only".into(), failure.from.clone()],
        })
    }
}

fn shell_line(words: impl Iterator<Item = impl AsRef<str>>) -> Result<String> {
    let words: Vec<_> = words.collect();
    shlex::try_join(words.iter().map(AsRef::as_ref)).map_err(Error::input)
}
