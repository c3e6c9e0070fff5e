"""Rules that find faults in a recorded run."""
