"""What the untagged words around a position say: the verb of appointment, and whether it is held now or was once."""

import re
from functools import lru_cache
from typing import NamedTuple

from kg.facts.mentions import Analysis, Mention
from kg.names.folding import clean
from kg.wording import Lexicon, fold_text

_STOP = re.compile(r"[。！？]|(?<=[a-z]{3})\.(?:\s|$)")
_VERB = "(?!{not_acting}){verbs}(?!{not_after_verb})"
_TENSE = (
    "(?P<present>{now}{after_now}?(?:{in_post}|{at}$)|{at_present})"
    "|(?P<past>{once}(?:{in_post}|{at}$)|{formerly})"
    "|(?P<neither>{successively}|{next_post})"
)
_STILL = r"(?:{still}{same_post}|{to_this_day})(?!\w)"
_ACTING = "{acting}|^{acting_prefix}"
_LOOK_BACK = 40


class Cue(NamedTuple):
    verb: str | None = None
    tense: str | None = None  # "present" or "past"
    still_held: bool = False  # followed by 今仍續任 or 現仍此職
    leaving: bool = False  # the verb is one of leaving the post


@lru_cache(maxsize=16384)
def _read_gap(gap: str, words: Lexicon) -> tuple[bool, Cue]:
    """Whether a sentence ends in the words between two mentions, and what those words say."""
    sentences = _STOP.split(clean(gap))
    still_held = any(words.search(_STILL, sentence) for sentence in sentences[:2])
    last = sentences[-1]
    # The 任 of 今仍續任 is about the post before, so it is blanked.
    folded = words.pattern(_STILL).sub(lambda found: " " * len(found[0]), fold_text(last))
    verb = tense = None
    for found in words.pattern(_VERB).finditer(folded):
        # A verb belongs to what follows it at once, or after a word or two.
        if len(last) - found.end() <= (8 if last.isascii() else 4):
            verb = last[found.start() : found.end()]
    for found in words.pattern(_TENSE).finditer(folded):
        tense = found.lastgroup
    return len(sentences) > 1, Cue(verb, tense, still_held)


@lru_cache(maxsize=16384)
def manner(verb: str, title: str, words: Lexicon) -> tuple[bool, bool]:
    """Whether a post is an acting one, and whether it is held beside another."""
    by_title = words.search(_ACTING, words.pattern("{not_acting}$").sub("", fold_text(title)))
    # 護理主任 is one title, even where only 主任 is tagged.
    by_verb = words.search(_ACTING, verb) and not words.has("not_acting", verb + title)
    return bool(by_title or by_verb), bool(words.search("{concurrent}", f"{verb} {title}"))


def read_all(analysis: Analysis) -> dict[Mention, Cue]:
    """The cue of each outermost position and person. A verb or a 現任 covers its list, up to the next 。."""
    cues: dict[Mention, Cue] = {}
    text, words, reached = analysis.text, analysis.words, 0
    list_verb = tense = None
    single_verb = None  # 兼, 署 or 辭, which covers only the next post
    listed: list[Mention] = []  # the positions under the last verb
    new_list = False
    for mention in (*analysis.outermost, None):
        start = mention.start if mention else len(text)
        if start > reached:
            ends_sentence, gap = _read_gap(text[reached:start], words)
            if gap.still_held and listed:
                # Of posts held one after another, only the last is still held.
                for held in listed[-1:] if words.has("successively", cues[listed[-1]].verb or "") else listed:
                    cues[held] = cues[held]._replace(still_held=True)
            if ends_sentence:
                list_verb = single_verb = tense = None
                new_list = True
            if gap.tense:
                tense = None if gap.tense == "neither" else gap.tense
            if gap.verb and words.has("for_one_post", gap.verb):
                single_verb = gap.verb
            elif gap.verb:
                list_verb, single_verb, new_list = gap.verb, None, True
        if mention is None:
            break
        kind, reached = mention.kind, mention.end
        if kind == "position" or kind == "degree":
            leaving = single_verb is not None and words.has("leaving", single_verb)
            cues[mention] = Cue(single_verb or list_verb, tense, leaving=leaving)
            if new_list:
                listed = []
            listed.append(mention)
            single_verb, new_list = None, False
        elif kind == "time" and tense == "present" and mention.dating and listed and not new_list:
            tense = None  # a new date starts a new episode
        elif kind == "person" and mention.children:
            single_verb = None
    return cues


def is_former(position: Mention, holder: Mention, phrase_start: int, analysis: Analysis) -> bool:
    """Whether a 前 or a 曾 puts the post in the past. The phrase is the title with the body or place before it."""
    lead = analysis.untagged(max(0, phrase_start - 3), phrase_start, position)
    phrase = lead + analysis.untagged(phrase_start, position.end, position)
    title_starts = len(phrase) - len(position.name)
    marks = [
        found.lastgroup
        for found in analysis.words.pattern("(?P<past>{former}|^{deceased})|{current}").finditer(fold_text(phrase))
        if found.end() >= len(lead) and (found.start() <= title_starts or phrase.isascii())
    ]
    if marks:
        return marks[-1] == "past"
    if holder.end <= position.start <= holder.end + _LOOK_BACK and analysis.genre != "biography":
        sentence = _STOP.split(analysis.untagged(holder.end, position.start, position))[-1]
        return analysis.words.search("{once}(?!.*{now})", sentence) is not None
    return False
