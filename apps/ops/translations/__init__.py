"""`roost translations`: from the source's marked text to the compiled catalogues."""
