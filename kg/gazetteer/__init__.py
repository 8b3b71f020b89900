"""Places by name, offline: China's provinces, prefectures and counties before 1949, and the world's towns.

>>> place = Gazetteer().read("Ningpo, Chekiang").place
>>> place.label, place.province, [parent.label for parent in place.parents]
('寧波', '浙江', ['寧波府', '浙江', 'China'])
"""

from kg.gazetteer.places import Context, Place, Reading
from kg.gazetteer.reading import Gazetteer

__all__ = ["Context", "Gazetteer", "Place", "Reading"]
