//! Seeing and undoing what this program has changed.

mod list_my_changes;
mod undo;
mod wording;

super::toolset![
    list_my_changes: "List my changes",
    undo: "Undo a change",
];
