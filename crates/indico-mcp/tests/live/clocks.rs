//! Times agree with Indico's own pages, whatever timezone tables it has.
