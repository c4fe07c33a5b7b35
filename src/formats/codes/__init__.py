"""The files of coding theory and of quantum error correction."""
