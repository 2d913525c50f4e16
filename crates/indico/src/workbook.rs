//! The spreadsheets that Indico exports.

use std::io::Cursor;

use calamine::{Data, DataRef, DataType, Reader, ReaderRef, Xlsx};
use indico_model::{Error, Result};

use crate::http::Reply;

const MOST_TEXT: usize = 200 << 20;

/// The rows of the first sheet.
pub(crate) fn rows(reply: &Reply) -> Result<Vec<Vec<Data>>> {
    let mut book = Xlsx::new(Cursor::new(&reply.body)).map_err(|_| reply.not_from_indico())?;
    let sheet = book.worksheet_range_at_ref(0).and_then(Result::ok).ok_or_else(|| reply.not_from_indico())?;
    // The file holds a repeated answer once, so its own size is no measure.
    if sheet.cells().filter_map(|(.., cell)| cell.get_string()).map(str::len).sum::<usize>() > MOST_TEXT {
        return Err(Error::too_large("The answers are over 200 MiB. Export them in Indico."));
    }
    Ok(sheet.rows().map(|row: &[DataRef]| row.iter().cloned().map(Data::from).collect()).collect())
}
