//! End-to-end tests of the `dsverify` command, one module per command.

mod generate;
mod rho;
mod run;
