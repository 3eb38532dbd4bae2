//! End-to-end tests of the `dsverify` command, one module per command.

mod cluster;
mod explain;
mod generate;
mod recheck;
mod report;
mod rho;
mod run;
mod solve;
