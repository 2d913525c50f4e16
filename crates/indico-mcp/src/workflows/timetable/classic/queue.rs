//! Takes steps side by side, and tells the caller how far the plan is.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use futures::StreamExt;
use indico::Client;
use indico::http::REQUESTS_PER_TOKEN;
use indico_agenda::{Plan, Step};
use indico_model::Result;

use super::step::StepOutcome;

pub(super) type Taken<'a> = (&'a Step, StepOutcome);

pub(super) struct StepQueue<'a> {
    client: &'a Client,
    plan: &'a Plan,
    done: AtomicU64,
}

impl<'a> StepQueue<'a> {
    pub fn new(client: &'a Client, plan: &'a Plan) -> Self {
        Self { client, plan, done: AtomicU64::new(0) }
    }

    /// After a failure no step starts, but those under way finish, so that the error can tell what was done.
    pub async fn take_all<'s>(
        &self,
        steps: Vec<(&'s Step, impl Future<Output = Result<StepOutcome>>)>,
    ) -> Result<Vec<Taken<'s>>> {
        let (failed, mut running) = (&AtomicBool::new(false), Vec::new());
        for (step, taking) in steps {
            running.push(async move {
                if failed.load(Ordering::Relaxed) {
                    return None;
                }
                let outcome = taking.await.inspect_err(|_| failed.store(true, Ordering::Relaxed));
                let (count, words) = (self.done.fetch_add(1, Ordering::Relaxed) + 1, self.plan.describe(step));
                let outcome = outcome.map_err(|error| error.about(format_args!("Could not {words}")));
                self.client.progress(count, self.plan.steps.len() as u64, words);
                Some(outcome.map(|outcome| (step, outcome)))
            });
        }
        let outcomes: Vec<_> = futures::stream::iter(running).buffered(REQUESTS_PER_TOKEN).collect().await;
        outcomes.into_iter().flatten().collect()
    }
}
