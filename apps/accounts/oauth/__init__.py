"""OAuth 2 for apps. oauthlib checks the requests; django-oauth-toolkit's tables hold the rest."""
