"""Cue words as data, and the one matcher, which folds both the text and the cue.

Each file in `data/languages/` holds a language's lists, and docs/reference/wording.md describes their form.
Lists of one name are pooled. `settings.lexicon` has them with the user's additions, and `BUILT_IN` without.

A template is a regular expression in which `{name}` stands for any word of that list, the longest first:

>>> BUILT_IN.search("{leaving}", "1925年辞任").span(), BUILT_IN.search("{acting}", "總代理")
((5, 7), None)
>>> BUILT_IN.has("acting", "Acting"), BUILT_IN.meanings("places")[fold_text("美國")]
(True, 'loc.adm.nat')

A match is made on the folded text. Its offsets hold in the original, so take the source's wording from there.
To match one text many times, call `fold_text` once and use `lexicon.pattern(template)`.
"""

from kg.wording.characters import fold_text
from kg.wording.lexicon import BUILT_IN, Lexicon, with_additions

__all__ = ["BUILT_IN", "Lexicon", "fold_text", "with_additions"]
