"""Values of each type in a text, and the choice of a field's own among them."""
