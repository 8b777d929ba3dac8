"""Between features and English sentences."""
