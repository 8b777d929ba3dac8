"""Write the checksums of WordNet's words for groups of people. Run it when the norms change."""

from quantmap.english.groups import FILE, from_taxonomy
from quantmap.english.lexicon import load_lexicon

FILE.write_text("\n".join(sorted(set(from_taxonomy(load_lexicon())))) + "\n")
