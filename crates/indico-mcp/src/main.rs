fn main() -> std::process::ExitCode {
    indico_mcp::cli::main()
}
