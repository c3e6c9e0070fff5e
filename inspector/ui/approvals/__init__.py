"""The card in which interrupts are answered."""
