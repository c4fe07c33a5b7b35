"""From a model to a model, or to clauses. Backends and export share these."""
