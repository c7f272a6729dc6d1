"""Learning from corrections: choosing reviews, the sheet that a person corrects, and training."""
