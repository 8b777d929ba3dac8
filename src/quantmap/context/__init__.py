"""What `english` makes of the words around a noun: its modifiers, and the rest of its sentence."""
