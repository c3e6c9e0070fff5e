"""The cards under the canvas, one of which offers what can be done next."""
