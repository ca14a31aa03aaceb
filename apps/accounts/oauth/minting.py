import secrets

from oauth2_provider.models import AccessToken, set_token_value


def mint(row: AccessToken) -> str:
    """Save the row with a new secret, and return that. Only its digest is stored."""
    token = f"roost_{secrets.token_hex(24)}"
    set_token_value(row, token)
    row.save()
    return token
