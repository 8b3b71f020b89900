"""A woman whose entry is headed by her husband's name goes by her own: 程子和夫人　母氏方。名淑儀 is 方淑儀."""

from kg.facts.coreference import announced_name
from kg.facts.mentions import Analysis, Mention


def _is_maiden_name(mention: Mention, analysis: Analysis) -> bool:
    before = analysis.between(mention.start - 12, mention.start)
    return len(mention.name) <= 2 and analysis.words.search("{maiden_name}$", before) is not None


def _own_name(group: list[Mention], analysis: Analysis) -> Mention | None:
    """The mention that is to bear her name, completed."""
    surname = next((one for one in group if _is_maiden_name(one, analysis)), None)
    further = [(sort != "other", one.start, one) for one in group if (sort := announced_name(one, analysis))]
    given = min(further)[2] if further else None  # her 名, or else her 字
    if surname and given:
        given.name = surname.name + given.name.removeprefix(surname.name)
    elif surname:
        surname.name += next(analysis.words.written("nee"))[0]
    return given or surname


def give_own_names(analysis: Analysis) -> None:
    """Coreference must be resolved, and no record made. Her husband's name with 夫人 stays as a further name."""
    for person in analysis.mentions:
        group = person.group
        if person.kind == "person" and group and person is group[0]:
            is_wife = analysis.words.search("..{wife_titles}$", person.name)
            if is_wife and (own := _own_name(group, analysis)):
                group.remove(own)
                group.insert(0, own)
