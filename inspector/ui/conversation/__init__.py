"""Messages as a conversation, painted so that only what is in view costs anything."""
