"""Sent inside the transaction that made the change."""

from django.dispatch import Signal

# With `user_id` and `texts`, the new value of each field that the member changed. A receiver may
# refuse them by raising. A moderator's edit sends nothing.
profile_changed = Signal()
