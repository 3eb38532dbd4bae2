//! The command line: arguments and printing, one file per command, and no mathematics.

mod check;
mod cluster;
mod conform;
mod console;
mod explain;
mod generate;
mod input;
mod out_of_memory;
mod path;
mod recheck;
mod replay;
mod report;
mod rho;
mod signals;
mod solve;
mod transcribe;
mod transport;
mod vectors;

use std::ffi::OsString;

use clap::{Parser, Subcommand};

pub use console::{Console, Status};

use crate::{Error, Result};

#[derive(Parser)]
#[command(name = "dsverify", version, about)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print the result as one JSON object
    #[arg(long, global = true)]
    json: bool,
    /// The number of threads [default: one for each core]
    #[arg(long, global = true, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    /// Test the paper's statements, rerun its experiments, and write the verification report
    Report(report::Args),
    /// Show one instance of a claim, and judge it again
    Replay(replay::Args),
    /// Project K onto the doubly stochastic matrices, with a proved error bound
    Solve(solve::Args),
    /// Check a certificate or a witness again, without any solver
    Recheck(recheck::Args),
    /// Judge another solver's answer by its proved distance from the optimum, and say why it is wrong
    Check(check::Args),
    /// Run another solver through the conformance cases
    Conform(conform::Args),
    /// Export the conformance cases with their answers and certificates
    Vectors(vectors::Args),
    /// Sample one of the paper's data models
    Generate(generate::Args),
    /// Evaluate ρ_d(α), the average height of a spherical cap, or its inverse
    Rho(rho::Args),
    /// Cluster a matrix or points: project, embed and run k-means
    Cluster(cluster::Args),
    /// Find the eta at which the projection has no false connections for your labels
    Explain(explain::Args),
    /// Find the exact solution for all eta, and the breakpoints at which entries enter and leave
    Path(path::Args),
    /// Write a certificate as the numbers that the verified checker reads
    #[command(hide = true)]
    Transcribe(transcribe::Args),
}

impl Command {
    fn run(self, console: &Console) -> Result<Status> {
        match self {
            Self::Report(args) => args.run(console),
            Self::Replay(args) => args.run(console),
            Self::Solve(args) => args.run(console),
            Self::Recheck(args) => args.run(console),
            Self::Check(args) => args.run(console),
            Self::Conform(args) => args.run(console),
            Self::Vectors(args) => args.run(console),
            Self::Generate(args) => args.run(console),
            Self::Rho(args) => args.run(console),
            Self::Cluster(args) => args.run(console),
            Self::Explain(args) => args.run(console),
            Self::Path(args) => args.run(console),
            Self::Transcribe(args) => args.run(console),
        }
    }
}

/// Runs a command line, whose first word is the program's name, and returns its exit code.
///
/// This is the whole program, so it takes over the process's signals. Other programs call [`crate::jobs`], which do not.
pub fn run(words: impl IntoIterator<Item = OsString>) -> u8 {
    let mut words = words.into_iter().peekable();
    let program = words.peek().map_or("dsverify".into(), |word| word.to_string_lossy().into_owned());
    let Arguments { command, json, threads } = match Arguments::try_parse_from(words) {
        Ok(arguments) => arguments,
        Err(usage) => {
            usage.print().ok();
            return usage.exit_code() as u8;
        }
    };
    let console = Console::new(program, json);
    let outcome = signals::install()
        .and_then(|()| out_of_memory::install())
        .map_err(Error::from)
        .and_then(|()| start_threads(threads))
        .and_then(|pool| pool.install(|| command.run(&console)));
    signals::end_if_signalled();
    outcome.unwrap_or_else(|error| console.fail(&error)) as u8
}

fn start_threads(count: Option<u16>) -> Result<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count.map_or(0, usize::from)).build();
    pool.map_err(|cause| Error::Input(format!("cannot start the threads: {cause}; ask for fewer with --threads")))
}
