//! Files, streamed from Indico or from the object storage that it points to.

use std::time::Duration;

use indico_model::{Cause, Error, Result};
use reqwest::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use reqwest::{Method, Response};
use url::Url;

use super::failure::Failure;
use super::reply::{asks_for_access_key, header, redirect_of};
use super::request::Request;
use super::{Client, Reply};

const MOST_REDIRECTS: usize = 5;
/// Enough of what is no file to tell what it is.
const START_OF_A_PAGE: usize = 8 << 10;

/// A file that has begun to arrive. The timeout applies to each wait, not to the whole.
pub struct Download {
    client: Client,
    response: Response,
    received: u64,
    size: Option<u64>,
    limit: u64,
    meter: Box<dyn FnMut(usize) + Send + Sync>,
    _turn: Option<tokio::sync::OwnedSemaphorePermit>,
}

impl Request<'_> {
    /// `size` is what Indico's listing says, if it is known.
    pub async fn download(self, size: Option<u64>, limit: u64) -> Result<Download> {
        check_size(size.unwrap_or(0), limit)?;
        let url = self.url()?;
        let turn = self.client.quota.clone().acquire_owned().await.ok();
        let response =
            self.retrying(|| self.reach_file(url.clone())).await.map_err(|failure| failure.explain(&self))?;
        check_size(response.content_length().unwrap_or(0), limit)?;
        let meter = Box::new(self.client.meter(size.or(response.content_length()).unwrap_or(0)));
        Ok(Download { client: self.client.clone(), response, received: 0, size, limit, meter, _turn: turn })
    }

    async fn reach_file(&self, mut url: Url) -> Result<Response, Failure> {
        let mut client = self.client.clone();
        for hop in 0..=MOST_REDIRECTS {
            let sending = client.send(client.prepare(Method::GET, &url).map_err(Failure::NotSent)?);
            let response =
                within(client.site.timeout, sending).await.map_err(Failure::NotSent)?.map_err(Failure::Transport)?;
            match redirect_of(&response) {
                Some(to) if client.site.path_of(&to).is_some() => return Err(Failure::Redirect(to)),
                Some(to) => (client, url) = (client.anonymous(), to),
                None if response.status().is_success() => return only_a_file(response, hop == 0).await,
                None if hop == 0 => return Err(Reply::refusal(response).await),
                None => {
                    let (host, status) = (url.host_str().unwrap_or_default(), response.status());
                    return Err(Failure::NotSent(Error::unavailable(format!(
                        "The file's storage at {host} answered HTTP {status}."
                    ))));
                }
            }
        }
        Err(Failure::Redirect(url))
    }
}

/// Indico names every file that it sends, and no page. Storage may name nothing, but then does not send a page.
async fn only_a_file(mut response: Response, is_from_indico: bool) -> Result<Response, Failure> {
    let is_page = header(&response, CONTENT_TYPE).is_some_and(|kind| kind.contains("html"));
    if response.headers().contains_key(CONTENT_DISPOSITION) || !(is_from_indico || is_page) {
        return Ok(response);
    }
    let mut start = Vec::new();
    while start.len() < START_OF_A_PAGE
        && let Ok(Ok(Some(chunk))) = within(Duration::from_secs(2), response.chunk()).await
    {
        start.extend_from_slice(&chunk);
    }
    if asks_for_access_key(&start) {
        return Err(Failure::AccessKey);
    }
    Err(Failure::NotSent(Error::unavailable(
        "Something else came back in place of the file, probably a gateway's sign-in or bot-check page.",
    )))
}

impl Download {
    /// The next piece; `None` once all of the file is there.
    pub async fn chunk(&mut self) -> Result<Option<impl AsRef<[u8]> + use<>>> {
        let next = within(self.client.site.timeout, self.response.chunk());
        let chunk = self.client.unless_cancelled(next).await?;
        let chunk =
            chunk.map_err(|_| Error::unavailable(format!("The download broke off after {} bytes.", self.received)))?;
        let length = chunk.as_ref().map_or(0, |chunk| chunk.len());
        self.received += length as u64;
        (self.meter)(length);
        check_size(self.received, self.limit)?;
        match self.size {
            Some(size) if chunk.is_none() && size != self.received => Err(Error::conflict(format!(
                "{} bytes arrived, but Indico lists {size}: the file has just changed, or something else answered. Try again.",
                self.received
            ))),
            _ => Ok(chunk),
        }
    }
}

async fn within<T>(timeout: Duration, step: impl Future<Output = T>) -> Result<T> {
    let late = |_| {
        Error::unavailable(format!("The download stalled for {} s.", timeout.as_secs_f32())).because(Cause::TimedOut)
    };
    tokio::time::timeout(timeout, step).await.map_err(late)
}

fn check_size(size: u64, limit: u64) -> Result<()> {
    if size > limit {
        return Err(Error::too_large(format!("The file is over the limit of {} MiB.", limit >> 20)));
    }
    Ok(())
}
