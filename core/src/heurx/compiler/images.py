"""The block of words that compiled code sees for a part, and the code that goes with it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from heurx.compiler.fingerprint import Watch, digest_of
from heurx.compiler.layout import WORD, Block, Named, Slot, packed, words_of
from heurx.compiler.scopes import Scope, scope_of
from heurx.compiler.sources import Source

SCOPES_WORD = 1
_CACHE_LINE = bytes(16 * WORD)
_FORMATS: dict[str, Any] = {
    "bool": "?",
    "int64": "q",
    "volatile": "q",
    "float64": "d",
    "uint64": "Q",
    "float32": "f",
}

running: dict[int, Sequence[Any]] = {}
"""The images that were passed to each call of compiled code that has not returned."""


class Methods(Named):
    """The methods of a class as they are now. `table` has the address of each one's scope."""

    def __init__(self, cls: type, names: Sequence[str], callbacks: Mapping[str, Any]) -> None:
        self.cls, self.callbacks, self.watch = cls, callbacks, Watch()
        self.scopes: dict[str, Scope] = {}
        for name in names:
            method = self.watch.attribute(cls, name)
            self.scopes[name] = scope_of(method if isinstance(method, Source) else Source(method))
            self.watch.include(self.scopes[name].watch)
        self.users = any(scope.users for scope in self.scopes.values())
        self.table = Block(packed(*(scope.address for scope in self.scopes.values())))
        returns = [(name, repr(method.__annotations__.get("return"))) for name, method in callbacks.items()]
        self.name = digest_of((self.scopes, returns))


class PartKind(Named):
    """A class's methods together with the kinds of its fields."""

    def __init__(self, methods: Methods, slots: dict[str, Slot]) -> None:
        self.methods, self.slots = methods, slots
        self.name = f"{methods.cls.__name__}_{digest_of((methods, slots))}"


class Image:
    """A part's numbers live here and nowhere else. The first words are the part itself, and its scopes."""

    def __init__(self, part: object, methods: Callable[[], Methods], fields: Mapping[str, Any]) -> None:
        self._methods, self.slots, self.inner = methods, dict[str, Slot](), dict[str, Any]()
        words = packed(id(part), 0)
        for name, (kind, value) in fields.items():
            self.slots[name] = Slot(len(words) // WORD, kind)
            if hasattr(type(value), "native_image"):
                self.inner[name] = value.native_image
            if kind == "callback":
                words += packed(id(value))
            else:
                words += words_of("int64" if kind == "volatile" else kind, value)
        # The padding keeps two workers' counters off one cache line.
        self._block = Block(words + _CACHE_LINE)
        self.address = self._block.address
        raw = self._block.words.data.cast("B")
        self.numbers: dict[str, Any] = {
            name: raw[word * WORD : (word + 1) * WORD].cast(_FORMATS[kind])
            for name, (word, kind) in self.slots.items()
            if isinstance(kind, str) and kind in _FORMATS
        }
        self._bring_up_to_date()

    @property
    def kind(self) -> PartKind:
        if not self.watch.holds() and not is_running(self):
            self._bring_up_to_date()
        return self._kind

    def _bring_up_to_date(self) -> None:
        methods, slots, watch = self._methods(), dict(self.slots), Watch()
        links: list[Any] = []
        # Nobody edits a plugin between two calls on one part, and watching them all would slow each call.
        if methods.users:
            watch.include(methods.watch)
        for name, image in self.inner.items():
            slots[name] = Slot(slots[name].word, image.kind)
            watch.include(image.watch)
            links += image.links
        self._block.words[SCOPES_WORD] = methods.table.address
        self._kind, self.links, self.watch = PartKind(methods, slots), list(dict.fromkeys(links)), watch


def is_running(image: object) -> bool:
    """Code that is running keeps the scopes that it began with, which alone fit it."""
    return any(image in _reached(root) for roots in list(running.values()) for root in roots)


def _reached(image: Any) -> Iterator[object]:
    yield image
    for inner in image.inner.values():
        yield from _reached(inner)
