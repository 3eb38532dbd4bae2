use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: dsverify::memory::Allocator = dsverify::memory::Allocator;

fn main() -> ExitCode {
    ExitCode::from(dsverify::cli::run(std::env::args_os()))
}
