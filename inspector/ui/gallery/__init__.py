"""The bundled samples: their tiles on the welcome screen, and their lessons."""
