"""Each kind of puzzle as a model, with the way back from the model's values."""
