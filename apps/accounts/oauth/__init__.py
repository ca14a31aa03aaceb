"""Apps: how they sign in, and the markers that they keep for their members.

oauthlib checks the requests, and django-oauth-toolkit's tables hold the codes and tokens.
"""
