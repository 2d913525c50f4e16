//! Rich text against Indico's own rendering.
