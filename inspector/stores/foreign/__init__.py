"""The checkpoints that another application keeps in SQLite or Postgres. They are only ever read."""
