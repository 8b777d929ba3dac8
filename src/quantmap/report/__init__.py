"""Tables, figures and a page, from a study's results."""
