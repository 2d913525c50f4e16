//! The way of a reading call: all that the tool finds, cut into pages.

use indico_model::Result;

use super::paging::{PageRequest, Pages};
use super::tool::Read;
use super::{Call, Object, Runtime, Tool, result};

/// More than any list has, with room for a handler to add to it.
const ALL_ITEMS: usize = 1 << 30;

impl Runtime {
    pub(super) async fn read(&self, tool: &Tool, read: &Read, mut arguments: Object, call: &Call) -> Result<Object> {
        if call.wants_all() {
            call.set_items_wanted(ALL_ITEMS);
            return Ok(result::finish(read(call.clone(), arguments).await?, tool, call));
        }
        let request = PageRequest::take(tool, &mut arguments, call)?;
        if let Some(pages) = self.pages.get(&request) {
            return pages.page(&request);
        }
        call.set_page(&request);
        let result = result::finish(read(call.clone(), arguments).await?, tool, call);
        let pages = Pages::new(result, tool.lists, call.ending(), &request);
        let page = pages.page(&request)?;
        if page.contains_key("next_cursor") {
            self.pages.keep(&request, pages);
        }
        Ok(page)
    }
}
