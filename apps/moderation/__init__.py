"""Reports, sanctions, and the admin in which moderators work."""
