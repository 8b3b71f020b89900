import pytest

from kg import resources
from kg.gazetteer import Context, Gazetteer
from kg.gazetteer.index import key_of
from kg.gazetteer.places import kilometres
from kg.problems import KgError

gazetteer = Gazetteer()
read = gazetteer.read


@pytest.mark.parametrize(
    ("key", "names"),
    [
        ("CN/江蘇/上海", "上海|江蘇上海|上海縣|江蘇省上海縣|江苏上海市|滬|Shanghai|Shanghai, China"),
        ("CN/江蘇/蘇州", "吳縣|蘇州|Soochow|江蘇元和"),
        ("CN/浙江/杭州", "浙江省杭州府錢塘縣|杭縣|Hangchow"),
        ("CN/浙江/寧波", "Ningpo, Chekiang|Chekiang, Ningpo|Ningpo Chekiang|浙江鄞縣人|寗波"),
        ("CN/河北/北京", "北平|直隸北京|Peking"),
        ("CN/廣東", "粵|广东省|Kwangtung Province"),
        ("CN/遼寧", "奉天|奉天省"),
        ("CN/吉林/永吉", "吉林吉林|吉林省吉林縣"),
        ("CN/廣東/文昌", "海南文昌"),
        ("CN/四川/江津", "重慶江津"),
        ("G4931972", "Cambridge, Mass.|Cambridge Mass.|Cambridge, MA, U.S.A.|美國麻省劍橋"),
        ("G5128581", "美國紐約|紐約|New York|New York, N.Y."),
        ("US-NY", "紐約州|美國紐約省"),
    ],
)
def test_ways_to_write_one_place(key, names):
    assert {name: getattr(read(name).place, "key", None) for name in names.split("|")} == dict.fromkeys(
        names.split("|"), key
    )


@pytest.mark.parametrize(
    ("county", "neighbour"),
    [("壽縣", "鳳臺"), ("平湖", "嘉興"), ("潮陽", "汕頭"), ("崇慶", "成都"), ("鄜縣", "洛川"), ("江西清江", "新淦")],
)
def test_a_county_that_geonames_lacks_or_mistakes_lies_by_its_neighbour(county, neighbour):
    assert kilometres(read(county).place.point, read(neighbour).place.point) < 50


def test_coordinates_and_nesting():
    assert read("上海").place.point == pytest.approx((31.2, 121.5), abs=0.1)
    assert read("浙江定海").place.is_within(read("浙江").place)
    assert (read("Paris").place.country, read("Paris").decided) == ("France", "dominant")


@pytest.mark.parametrize(
    "name", ["山陰", "Cambridge", "Canton", "Port Arthur", "Huoqiu", "南京路", "La", "不詳", "", "?"]
)
def test_undecided_names_get_no_place(name):
    assert read(name).place is None


def test_context_decides():
    assert read("山陰", Context(parent="浙江")).place.label == "紹興"
    assert read("山陰", Context(nearby=("寧波", "杭州"))).place.label == "紹興"
    assert read("Canton", Context(country="China")).place.label == "廣州"
    assert read("Canton", Context(nearby=("Amoy", "Swatow"))).place.label == "廣州"
    assert read("Canton, Ohio").place.country == "United States"
    assert read("Canton", Context(language="fr", nearby=("Genève", "Berne"))).place is None
    assert read("Nice", Context(country="China")).place.country == "France"


def test_the_stated_parent_wins():
    moved = read("江西婺源").place
    assert (moved.key, moved.province) == (read("安徽婺源").place.key, "江西")
    for unlisted in (read("甘肅上海"), read("甘肅某某縣"), read("某某", Context(parent="甘肅"))):
        assert (unlisted.decided, unlisted.place.province, unlisted.place.point) == ("unlisted", "甘肅", None)


def test_a_place_before_a_body():
    def split(name):
        found = gazetteer.split_leading(name)
        return found and (found[0].label, found[1])

    assert split("江蘇省立第一中學") == ("江蘇", "省立第一中學")
    assert split("上海大同大學") == ("上海", "大同大學")
    assert split("Tientsin Anglo-Chinese College") == ("天津", "Anglo-Chinese College")
    assert [split(name) for name in ("中山大學", "中國銀行", "永安公司", "南京路商會", "上海")] == [None] * 5


def test_the_shipped_names_are_sorted_keys():
    """This fails when folding has changed, and scripts/gazetteer.py must be run again."""
    lines = resources.lines("gazetteer/data/names.tsv")
    assert lines == sorted(lines)
    assert [name for name in {line.split("\t")[0] for line in lines} if key_of(name) != name] == []


@pytest.mark.parametrize(("encoding", "mark"), [("utf-8", ","), ("utf-8-sig", ";"), ("utf-16", "\t")])
def test_own_places_win(tmp_path, encoding, mark):
    rows = "Name,Other names,Parent,Latitude,Longitude\n柳莊,Liuchwang|柳家莊,桃溪,30.5,120.5\n桃溪,,浙江,,\n上海,,江蘇,31,121\n"
    (tmp_path / "places.csv").write_text(rows.replace(",", mark), encoding=encoding)
    own = Gazetteer([tmp_path / "places.csv"])
    village = own.read("Liuchwang")
    assert (village.decided, village.place.province, village.place.point) == ("own", "浙江", (30.5, 120.5))
    assert own.read("浙江柳家莊").place == village.place
    assert own.read("Shanghai").place.point == (31, 121)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no column “name”"),
        ("name,lat\nA,1", "column “lat”"),
        ("name,latitude,longitude\nA,121,31", "row 2: the latitude is “121”"),
        ("name,parent\nA,Nowhereland", "row 2: the parent “Nowhereland” is not"),
        ("name,parent\nAa,Bb\nBb,Aa", "circle"),
        ("name\n柳莊\n柳莊", "row 3: “柳莊” is already"),
    ],
)
def test_faults_in_own_places(tmp_path, text, message):
    (tmp_path / "places.csv").write_text(text, encoding="utf-8")
    with pytest.raises(KgError, match=message):
        Gazetteer([tmp_path / "places.csv"])
