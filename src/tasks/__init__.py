"""What is built on solving: checking, analyzing, generating, drawing, exporting, proving, tracing and comparing."""
