//! End-to-end tests of the `dsverify` command, one module per command.

mod check;
mod cluster;
#[cfg(unix)]
mod conform;
mod explain;
mod generate;
mod recheck;
mod report;
mod rho;
mod run;
mod solve;
