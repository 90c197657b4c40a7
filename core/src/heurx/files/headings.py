"""The words of a column's heading, and what the columns of a table of places are usually called."""

import re
import unicodedata
from collections.abc import Collection, Iterable

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_a-zA-Z]+")
_MADE_UP = re.compile(r"Unnamed: \d+(_level_\d+)?")

LEVELS = " / "
"""What joins the parts of a heading that fills several rows."""

LATITUDE = ("latitude", "lat", "latitud", "latitudes")
LONGITUDE = ("longitude", "lon", "lng", "long", "longitud", "longitudes")
X, Y, Z = ("x", "east", "easting"), ("y", "north", "northing"), ("z",)
ID = ("id", "city id", "node", "node id", "stop id")
NAME = ("name", "city", "label", "nome", "cidade", "stop", "place", "location", "town", "city name")
ENDS = (
    *(("from", "to"), ("source", "target"), ("source", "destination"), ("origin", "destination")),
    *(("src", "dst"), ("src", "dest"), ("orig", "dest"), ("origin", "dest"), ("start", "end")),
    *(("tail", "head"), ("origem", "destino"), ("origen", "destino"), ("de", "para"), ("u", "v"), ("i", "j")),
)
USUAL = (*LATITUDE, *LONGITUDE, *X, *Y, *Z, *ID, *NAME, *(end for ends in ENDS[:4] for end in ends))

_JOINED = {f"{axis}{tail}": axis for axis in "xyz" for tail in ("coord", "coordinate", "pos")}
_JOINED |= {f"{head}{axis}": axis for axis in "xyz" for head in ("coord", "coordenada", "pos")}


def words(heading: str) -> list[str]:
    """In lower case and without accents: `PickupLat (°)` gives `pickup` and `lat`."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", heading) if not unicodedata.combining(c))
    return [word.casefold() for word in _WORD.findall(plain)]


def says(heading: str, names: Collection[str]) -> bool:
    """Whether one of the heading's words is among `names`."""
    return any(_JOINED.get(word, word) in names for word in words(heading))


def stacked(parts: Iterable[str]) -> str:
    """One heading from those above one another, without the names that pandas makes up for empty cells."""
    return LEVELS.join(part for part in parts if part and not _MADE_UP.fullmatch(part))
