"""Each kind of puzzle: its fields, its rules, and how it looks. None knows its model."""
