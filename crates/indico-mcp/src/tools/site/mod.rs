//! A conference's own site, and categories.

mod create_category;
mod write_page;

super::toolset![
    write_page: "Write a conference page",
    create_category: "Create a category",
];
