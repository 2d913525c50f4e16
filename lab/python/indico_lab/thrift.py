"""Settings that make Indico cheaper to test against and change none of its answers. Benchmarks go without."""

import gc

# A new connection starts with cold caches in PostgreSQL.
INDICO = {"SQLALCHEMY_POOL_RECYCLE": 86400, "SQLALCHEMY_POOL_SIZE": 10}
# The tables are small, so planning Indico's long joins costs more than running them.
POSTGRES = ["jit=off", "join_collapse_limit=1", "max_parallel_workers_per_gather=0", "full_page_writes=off"]


def tune_python() -> None:
    """To be called once Indico is loaded."""
    # Only Indico's environment has it.
    import sentry_sdk

    # Even with nowhere to report to, Sentry traces every query.
    sentry_sdk.init(default_integrations=False)
    gc.collect()
    gc.freeze()
    gc.set_threshold(100_000)
