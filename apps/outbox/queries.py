"""The statements that insert, lease and finish jobs.

They are raw SQL because every tweet, like and follow pays for them, and because the ORM cannot
return an id from `ON CONFLICT DO NOTHING`, or a row from an `UPDATE`.
"""

from typing import Any, Final

from apps.core.db.sql import Query, Record, Statement, exists

# Neither leasing nor finishing waits for the disk: if a crash undoes one, the job just runs again.
_ASYNC_COMMIT: Final = "set_config('synchronous_commit', 'off', true)"


class LeasedJob(Record):
    id: int
    arguments: dict[str, Any]
    attempts: int
    failures: int
    synchronous_commit: str


class NewJob(Record):
    id: int
    joins_burst: bool


# A job is tried again alone, so that one which kills its worker has no other parked with it.
_WAITING_DELIVERIES: Final = """
    core_job WHERE delivers IS NOT NULL AND task = $task AND attempts = 0 AND parked_at IS NULL
    ORDER BY delivers
"""

# Gives nothing if a job with that key exists.
INSERT_JOB: Final = Query(
    NewJob,
    f"""
    INSERT INTO core_job (task, queue, arguments, key, delivers, resend_at)
    VALUES ($task, $queue, $arguments, $key, $delivers::bigint,
            statement_timestamp() + $resend_seconds * interval '1 s')
    ON CONFLICT DO NOTHING
    RETURNING id, delivers IS NOT NULL AND {exists(_WAITING_DELIVERIES)} AS joins_burst
    """,
)


def _lease(condition: str) -> Query[LeasedJob]:
    """The attempt counts as a failure at first, as a job that kills its worker cannot say so."""
    return Query(
        LeasedJob,
        f"""
        UPDATE core_job
        SET not_before = now() + $lease * interval '1 s',
            resend_at = now() + $lease * interval '1 s',
            attempts = attempts + 1, failures = failures + 1
        WHERE {condition}
        RETURNING id, arguments, attempts, failures, {_ASYNC_COMMIT} AS synchronous_commit
        """,
    )


LEASE_JOB: Final = _lease("id = $id AND parked_at IS NULL AND not_before <= clock_timestamp()")
LEASE_BURST: Final = _lease(
    f"id = ANY (ARRAY(SELECT id FROM {_WAITING_DELIVERIES} LIMIT $count FOR UPDATE SKIP LOCKED))"
)

# Gives nothing if the job is gone already.
FINISH_JOB: Final = Statement(f"DELETE FROM core_job WHERE id = $id RETURNING {_ASYNC_COMMIT}")
FINISH_BURST: Final = Statement(
    f"DELETE FROM core_job WHERE id = ANY ($ids::bigint[]) RETURNING {_ASYNC_COMMIT}"
)
