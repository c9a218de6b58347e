//! The `icm-lsp` binary: the front ends. Each parses a request, calls the API and shows the result.

mod cli;
mod hook;
mod lsp;
mod mcp;
mod plugin;

/// `check` makes many small allocations, and is faster with this than with glibc's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::main()
}
