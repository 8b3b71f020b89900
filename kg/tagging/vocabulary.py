"""The word lists that the grammar reads, as patterns."""

from functools import cache

from kg.wording import Lexicon


class Vocabulary:
    def __init__(self, words: Lexicon) -> None:
        self.bodies = {word: tag or "org" for word, tag in words.meanings("bodies").items()}
        self.places = {word: tag or "loc.adm" for word, tag in words.meanings("places").items()}
        self.title = words.pattern("(?=({titles}))")
        self.not_title = words.pattern("{not_titles}")
        self.ending = words.pattern("(?=({bodies_and_units}))")
        self.body_end, self.unit_end = words.pattern("{bodies}$"), words.pattern("{units}$")
        self.place = words.pattern("({places})(特别市|[省市县](?![立长])|省城)?")
        self.degree = words.pattern("{degrees}")
        self.verb = words.pattern("{verbs}").pattern


vocabulary = cache(Vocabulary)
