//! Takes steps side by side, and tells the caller how far the plan is.

use std::sync::atomic::{AtomicU64, Ordering};

use indico::Client;
use indico::http::until_failure;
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

    pub async fn take_all<'s>(
        &self,
        steps: Vec<(&'s Step, impl Future<Output = Result<StepOutcome>>)>,
    ) -> Result<Vec<Taken<'s>>> {
        let mut running = Vec::new();
        for (step, taking) in steps {
            running.push(async move {
                let outcome = taking.await;
                let (count, words) = (self.done.fetch_add(1, Ordering::Relaxed) + 1, self.plan.describe(step));
                let outcome = outcome.map_err(|error| error.about(format_args!("Could not {words}")));
                self.client.progress(count, self.plan.steps.len() as u64, words);
                outcome.map(|outcome| (step, outcome))
            });
        }
        until_failure(running).await
    }
}
