//! Who may see and manage what.

super::toolset![];
