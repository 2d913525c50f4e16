//! Seeing and undoing what this program has changed.

mod line;
mod list_my_changes;
mod undo;

super::toolset![
    list_my_changes: "List my changes",
    undo: "Undo a change",
];
