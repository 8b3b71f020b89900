import pytest

from tests.making import rows

HIPE = "TOKEN\tNE-COARSE-LIT\tNEL-LIT\tMISC\nRain\tO\t_\t_\nfell\tO\ntoday\tO\t_\t_\n"
CLASH = "person_id,person,birth_year\nP1,Karl Holt,1870\nP2,Ada Voss,1880\n"
OTHER = "person_id,person,organization,title\nP1,Karl Holt,Acme,Clerk\nP2,Emil Wren,Acme,Clerk\n"


@pytest.mark.parametrize(
    ("files", "kind", "from_there"),
    [
        ({"news.tsv": HIPE}, "broken line", ("fell today",)),
        ({"news.enamex": 'Rain fell on <ENAMEX TYPE="LOCATION">Paris'}, "unbalanced tag", ("Paris",)),
        ({"people.csv": CLASH, "posts.csv": OTHER}, "one id, two names", ("Ada Voss", "Emil Wren")),
    ],
)
def test_a_problem_has_its_place_in_the_text(folder, built, files, kind, from_there):
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    sql = f"SELECT text[start_char + 1:] FROM problems JOIN documents USING (document) WHERE kind = '{kind}'"
    [(rest,)] = rows(built(), sql)
    assert rest.startswith(from_there)
