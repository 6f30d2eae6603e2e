"""Results that the papers leave open or do not state."""
