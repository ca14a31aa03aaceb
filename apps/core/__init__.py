"""What every app stands on: ids, text, SQL, Redis, the outbox and limits."""
