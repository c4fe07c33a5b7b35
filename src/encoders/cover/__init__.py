"""An exact cover as a model."""
