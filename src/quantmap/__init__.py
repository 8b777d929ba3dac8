"""From how words are used to what people believe about the world."""
