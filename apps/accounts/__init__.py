"""Members, their sign-ins and tokens, and who is asking."""
