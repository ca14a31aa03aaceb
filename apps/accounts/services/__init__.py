from apps.accounts.services.members import (
    create_account,
    create_first_administrator,
    lock_members,
    set_active,
)
from apps.accounts.services.profiles import edit_profile, update_profile
from apps.accounts.services.tokens import create_token, revoke_all_tokens, revoke_token

__all__ = [
    "create_account",
    "create_first_administrator",
    "create_token",
    "edit_profile",
    "lock_members",
    "revoke_all_tokens",
    "revoke_token",
    "set_active",
    "update_profile",
]
