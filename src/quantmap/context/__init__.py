"""What modifiers do to a kind: dead owls, wooden spoons."""
