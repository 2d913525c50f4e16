//! Work in Indico from an AI agent (over MCP) or the command line.

fn main() {}
