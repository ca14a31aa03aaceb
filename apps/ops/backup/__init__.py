"""Backups: one file with the database, the stored files and the secret key.

`archive` is the file's format and `database` runs PostgreSQL's tools; the launcher may import both.
"""
