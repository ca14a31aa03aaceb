from apps.accounts.services.handles import change_username, claim_username, rename
from apps.accounts.services.members import (
    create_account,
    create_first_administrator,
    lock_members,
    set_active,
)
from apps.accounts.services.pictures import (
    clear_picture,
    remove_orphaned_pictures,
    set_avatar,
    set_banner,
)
from apps.accounts.services.profiles import edit_profile, update_profile
from apps.accounts.services.tokens import create_token, revoke_all_tokens, revoke_token

__all__ = [
    "change_username",
    "claim_username",
    "clear_picture",
    "create_account",
    "create_first_administrator",
    "create_token",
    "edit_profile",
    "lock_members",
    "remove_orphaned_pictures",
    "rename",
    "revoke_all_tokens",
    "revoke_token",
    "set_active",
    "set_avatar",
    "set_banner",
    "update_profile",
]
