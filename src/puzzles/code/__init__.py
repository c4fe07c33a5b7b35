"""Binary linear codes, and quantum CSS codes."""
