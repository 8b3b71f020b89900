"""Finding the dates in running Chinese text that has been through `fold_text`."""

import re

from kg.dates import eras
from kg.wording import fold_text

_N = "[0-9〇○零一二三四五六七八九十廿卅念]"
_REIGNS = "|".join(era.name for era in eras.ALL if era is not eras.REPUBLIC)
_ERA = f"(?:中華)?民國(?:紀元)?前?|民前|前?清?(?:{_REIGNS})"
_DAY = f"(?:(?:{_N}{{1,2}}|正)月(?:初?{_N}{{1,3}}日)?|[春夏秋冬](?!季|令))?"
_YEAR_ALONE = f"(?<![之凡約計共歷閱經居])(?:{_N}{{1,3}}|元)年(?![級制半餘間之後歲])"
_YEAR = f"(?:(?:{_ERA})(?:{_N}{{1,4}}|元)年|{_N}{{4}}年|{_YEAR_ALONE}|[是同翌次]年)"
DATE = re.compile(
    fold_text(f"(?:{_YEAR}|(?:{_ERA}){_N}{{1,3}}(?=至)){_DAY}(?:至{_YEAR}{_DAY})?|民(?:{_N}{{1,3}}|元)年?")
)
BARE_YEAR = re.compile(f"(?:{_N}{{1,3}}|元)年")
