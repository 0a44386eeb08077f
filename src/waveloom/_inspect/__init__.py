"""What a model has learnt, and what is likely to go wrong with it."""
