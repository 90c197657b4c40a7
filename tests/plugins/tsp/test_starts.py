"""A tour to start from, in each form in which people write one down."""

import pytest

import heurx
from heurx.errors import InputError

STOPS = {"name": ["Depot", "Old Mill", "Quay", "Évora"], "x": [0, 30, 30, 0], "y": [0, 0, 40, 40]}
NUMBERED = {"x": STOPS["x"], "y": STOPS["y"]}


def started(instance, start):
    with heurx.interpreted():
        return heurx.compose("tsp", "sa", instance).run(start=start, max_iterations=0).objective


@pytest.mark.parametrize(
    ("instance", "text"),
    [
        (STOPS, "Depot\nQuay\nOld Mill\nÉvora\n"),
        (STOPS, "My tour\n\ndepot\r\nQUAY\r\nold mill\r\névora\r\ndepot"),
        (STOPS, "Depot, Quay, Old Mill, Évora"),
        (STOPS, "Depot;Quay;Old Mill;Évora;\n"),
        (STOPS, 'Depot Quay "Old Mill" Évora'),
        (STOPS, "Depot -> Quay -> Old Mill -> Évora -> Depot"),
        (STOPS, '["Depot", "Quay", "Old Mill", "\\u00c9vora"]'),
        (STOPS, "['Depot', 'Quay', 'Old Mill', 'Évora']"),
        (STOPS, "order,town\n1,Depot\n2,Quay\n3,Old Mill\n4,Évora\n"),
        (NUMBERED, "1 3\n2 4\n"),
        (NUMBERED, "[1, 3, 2, 4]"),
        (NUMBERED, "position,stop\n1,1\n2,3\n3,2\n4,4\n"),
    ],
)
def test_a_file_of_labels(tmp_path, instance, text):
    (tmp_path / "start.txt").write_text(text, "utf-8")
    assert started(instance, tmp_path / "start.txt") == 180


def test_labels_in_place_of_a_file():
    assert started(STOPS, "Depot,Quay,Old Mill,Évora") == started(NUMBERED, "1,3,2,4") == 180


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Depot\nKey\nOld Mill\nÉvora\n", "no such city: 'Key'"),
        ("Depot\nQuay\nÉvora\n", "city Old Mill is visited 0 times"),
        ("", "visited 0 times"),
    ],
)
def test_a_wrong_label_is_named(tmp_path, text, message):
    (tmp_path / "start.txt").write_text(text, "utf-8")
    with pytest.raises(InputError, match=message):
        started(STOPS, tmp_path / "start.txt")
