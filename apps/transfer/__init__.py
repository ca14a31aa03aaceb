"""Moving in and out: imports, exports and the erasure of accounts."""
