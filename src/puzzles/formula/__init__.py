"""Formulas: clauses, XORs, and soft clauses with weights."""
