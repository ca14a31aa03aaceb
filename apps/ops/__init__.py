"""Running a site: the launcher and the operator's commands."""
