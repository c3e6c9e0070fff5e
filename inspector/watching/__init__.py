"""`inspector.watch`: what runs inside the user's own program."""
