"""The user's code: its source, its failures and the way to their editor."""
