"""One name for two places in one text: 浙江山陰 and 山西山陰, or the town 吉林 and its province."""

from collections import defaultdict

from kg.facts.mentions import Analysis, Mention
from kg.names.folding import fold

_PROVINCE, _TOWN = "loc.adm.reg", "loc.adm.town"


def _province_before(mention: Mention, analysis: Analysis) -> str | None:
    before = analysis.before(mention) if mention.parent else None
    adjoins = before and before.parent is mention.parent and before.span.meaning.concept == _PROVINCE
    return fold(before.name) if before and adjoins else None


def prefixes(analysis: Analysis) -> dict[Mention, str]:
    """What goes in front of the keys of those that need records of their own. The gazetteer may join them again."""
    by_name: dict[str, list[Mention]] = defaultdict(list)
    for mention in analysis.mentions:
        if mention.span.meaning.concept in (_PROVINCE, _TOWN):
            by_name[fold(mention.name)].append(mention)
    found: dict[Mention, str] = {}
    for name, namesakes in by_name.items():
        if len(namesakes) > 1:
            towns = [one for one in namesakes if one.span.meaning.concept == _TOWN]
            if len(towns) < len(namesakes):
                found |= dict.fromkeys(towns, name)
            else:
                stated = {one: province for one in towns if (province := _province_before(one, analysis))}
                first = next(iter(stated.values()), None)
                found |= {one: province for one, province in stated.items() if province != first}
    return found
