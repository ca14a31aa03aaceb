"""Background work that is never lost.

A job is a row written in the caller's transaction. The broker only carries a hint that there is
work, usually the job's id: when the hint is lost, the sweeper sends it again.
"""
