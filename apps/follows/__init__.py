"""Follows, blocks and mutes, and the rule of who may see whom."""
