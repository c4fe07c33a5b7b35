"""What is built on solving: checking, analyzing, generating, exporting and comparing."""
