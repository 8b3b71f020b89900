"""What the untagged words around a position say: the verb of appointment, and whether it is held now or was once."""

import re
from functools import lru_cache
from typing import NamedTuple

from kg.facts.mentions import Analysis, Mention
from kg.names.folding import clean

_STOP = re.compile(r"[。！？]|(?<=[a-z]{3})\.(?:\s|$)")
_VERB = re.compile(
    r"(?:[被當当]?[推選选舉举]{1,2}[爲為为任]|[當当][選选][爲為为]?"
    r"|(?<![主責责信前])"
    r"(?:[歷历曆歴現现曾出升陞調调轉转改繼继連连就接擔担兼署代委簡简聘受復复時时新][任充]|任)"
    r"(?![何務务意用內内期])"
    r"|[現现曾聘派升改][爲為为]|署理|代理|兼署|兼代|護理|护理|[補补][授用]|授|充|兼"
    r"|(?<![部公總总分官])署|(?<![因以認认作成行視视稱称])[爲為为]"
    r"|辭去?|辞去?|卸任?|免去?|\b(?:appointed|elected|acting|concurrently|promoted|resigned|became)\b)",
    re.I,
)
_TENSE = re.compile(
    r"(?P<present>(?<![發发實实表出呈體体兌兑])[現现][正並并仍則则]?(?:[任爲為为充兼署膺職职]|[在於于]$)"
    r"|\b(?:now|at present|currently)\b)"
    r"|(?P<past>曾[經经]?(?:[歷历]?任|[充爲為为兼署]|[在於于]$)|[前原]任|\bformerly\b)"
    r"|(?P<neither>[歷历曆歴]任|[旋嗣後后繼继]任)",
    re.I,
)
_STILL = re.compile("[今現现](?:仍|尚|尙|猶)(?:[續续連连留在]?任|[供在]?[此是斯原該该]?[職职])(?!\\w)|[迄至]今(?!\\w)")
ACTING = re.compile("代理|署理|護理|护理|^署|兼署|兼代|^代任|^[Aa]cting")
CONCURRENT = re.compile("兼|[Cc]oncurrently")
LEAVING = re.compile("辭|辞|卸|免|[Rr]esigned")
_FOR_ONE_POST = re.compile(f"{ACTING.pattern}|{CONCURRENT.pattern}|{LEAVING.pattern}")

_FORMER = re.compile(
    r"(?P<past>(?<![日目面眼向上門门提空當当午事])前(?![往來来赴日晚年敵敌線线後后途方鋒锋進进])|已故|^故|[原卸曾]任|曾[充爲為为]"
    r"|\b(?:ancien(?:ne)?|ex|ci-devant|feu|former(?:ly)?|late|ehemalige[nmr]?|frühere[nmr]?|gewesene[nmr]?)\b)|[現现新]",
    re.I,
)
_LOOK_BACK = 40


class Cue(NamedTuple):
    verb: str | None = None
    tense: str | None = None  # "present" or "past"
    still_held: bool = False  # followed by 今仍續任 or 現仍此職


class _Gap(NamedTuple):
    stops: bool
    verb: str | None
    tense: str | None
    still: bool


@lru_cache(maxsize=16384)
def _read_gap(gap: str) -> _Gap:
    gap = clean(gap)
    sentences = _STOP.split(gap)
    still = any(_STILL.search(sentence) for sentence in sentences[:2])
    last = _STILL.sub("", sentences[-1])
    # A verb belongs to what follows it at once, or after a word or two.
    verbs = [found[0] for found in _VERB.finditer(last) if len(last) - found.end() <= (8 if last.isascii() else 4)]
    tenses = [found.lastgroup for found in _TENSE.finditer(last)]
    return _Gap(len(sentences) > 1, verbs[-1] if verbs else None, tenses[-1] if tenses else None, still)


def read_all(analysis: Analysis) -> dict[Mention, Cue]:
    """The cue of each outermost position and person. A verb or a 現任 covers its list, up to the next 。."""
    cues: dict[Mention, Cue] = {}
    text, reached = analysis.text, 0
    verb = once = tense = None
    run: list[Mention] = []  # the positions under the last verb
    fresh = False
    for mention in (*analysis.outermost, None):
        start = mention.start if mention else len(text)
        if start > reached:
            gap = _read_gap(text[reached:start])
            if gap.still and run:
                for held in run[-1:] if (cues[run[-1]].verb or "").startswith(("歷", "历")) else run:
                    cues[held] = cues[held]._replace(still_held=True)
            if gap.stops:
                verb = once = tense = None
                fresh = True
            if gap.tense:
                tense = None if gap.tense == "neither" else gap.tense
            if gap.verb:
                verb, once = (verb, gap.verb) if _FOR_ONE_POST.search(gap.verb) else (gap.verb, None)
                fresh = fresh or once is None
        if mention is None:
            break
        kind, reached = mention.kind, mention.end
        if kind == "position" or kind == "degree":
            cues[mention], once = Cue(once or verb, tense), None
            run, fresh = [mention] if fresh else run, False
            if run[-1:] != [mention]:
                run.append(mention)
        elif kind == "time":
            # A new date starts a new episode.
            tense, run = None if tense == "present" and mention.dating and run and not fresh else tense, run
        elif kind == "person" and mention.children:
            once = None
    return cues


def is_former(position: Mention, holder: Mention, phrase_start: int, analysis: Analysis) -> bool:
    """Whether a 前 or a 曾 puts the post in the past. The phrase is the title with the body or place before it."""
    lead = analysis.untagged(max(0, phrase_start - 3), phrase_start, position)
    phrase = lead + analysis.untagged(phrase_start, position.end, position)
    title_starts = len(phrase) - len(position.name)
    marks = [
        found.lastgroup
        for found in _FORMER.finditer(phrase)
        if found.end() >= len(lead) and (found.start() <= title_starts or phrase.isascii())
    ]
    if marks:
        return marks[-1] == "past"
    if holder.end <= position.start <= holder.end + _LOOK_BACK and analysis.genre != "biography":
        words = _STOP.split(analysis.untagged(holder.end, position.start, position))[-1]
        return re.findall("[曾現现今]", words)[-1:] == ["曾"]
    return False
