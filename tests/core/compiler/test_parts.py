import gc

import numpy as np
import pytest

import heurx
from heurx import Array, CompileError, compiled, helper, in_python, state
from heurx.compiler import python_parts


@compiled
class Counter:
    values: Array
    total: float
    calls: int = state(0)

    def add(self, amount, times=1):
        self.total += amount * times
        self.calls += 1
        return self.total

    def read(self, index):
        return _item(self.values, index)

    def borrow(self):
        return self.values

    def rebind(self):
        self.values = np.zeros(3)

    def halve_calls(self):
        self.calls = self.calls / 2

    def misspell(self):
        return self.totl

    def call_plain(self):
        return _plain(1)

    def outer(self):
        return self.misspell()

    def loop(self):
        return self.loop()


@helper
def _item(values, index):
    return values[index]


def _plain(value):
    return value


@compiled
class Pair:
    first: Counter
    second: Counter

    def add_to_both(self):
        self.first.add(0.5)
        return self.second.add(times=2, amount=0.25)


@compiled
class Caller:
    function: object

    def sum_up(self, count):
        total = 0.0
        for index in range(count):
            total += self.ask((index, 0.5))
        return total

    @in_python
    def ask(self, pair) -> float:
        return self.function(*pair)


def counter():
    return Counter(np.arange(3.0), 0)


def test_a_float_field_given_an_integer_stays_a_float_and_python_reads_it_back():
    part = counter()
    assert part.add(0.5) == 0.5
    part.total += 1
    assert (part.add(0.25), part.total, part.calls) == (1.75, 1.75, 2)


def test_a_part_shared_by_two_others_has_one_state():
    shared = counter()
    assert Pair(shared, shared).add_to_both() == shared.total == 1.0


def test_compiled_and_interpreted_calls_share_state():
    part, before = counter(), heurx.overhead.compilations
    with heurx.interpreted():
        part.add(1, 3)
    assert heurx.overhead.compilations == before
    assert part.add(0.5) == 3.5


def test_a_wrong_index_raises_even_inside_a_helper():
    assert counter().read(-1) == 2
    with pytest.raises(IndexError):
        counter().read(3)


def test_a_returned_array_outlives_its_part():
    part = counter()
    borrowed = part.borrow()
    part.values[:] = -1
    del part
    gc.collect()
    assert borrowed.tolist() == [0, 1, 2]


def test_python_cannot_rebind_an_array_that_compiled_code_holds():
    part = counter()
    part.add(0.5)
    with pytest.raises(CompileError, match="cannot be rebound"):
        part.values = np.zeros(3)


@pytest.mark.parametrize(
    ("method", "culprit", "cause", "line"),
    [
        ("rebind", "rebind", "cannot be rebound", "self.values = np.zeros(3)"),
        ("halve_calls", "halve_calls", "declared int", "self.calls = self.calls / 2"),
        ("outer", "misspell", "no field or compilable method 'totl'", "return self.totl"),
        ("call_plain", "call_plain", "not marked @heurx.helper", "return _plain(1)"),
        ("loop", "loop", "calls itself", "return self.loop()"),
    ],
)
def test_a_compile_error_names_the_method_and_the_line_briefly(method, culprit, cause, line):
    with pytest.raises(CompileError) as caught:
        getattr(counter(), method)()
    message = str(caught.value)
    assert message.startswith(f"Counter.{culprit} does not compile")
    assert cause in message and line in message and "test_parts.py, line" in message
    assert len(message.splitlines()) <= 4


def test_a_list_field_is_refused_by_name():
    with pytest.raises(CompileError, match=r"Counter.values holds a list"):
        Counter([1.0], 0).read(0)


def test_compiled_code_calls_back_into_python():
    assert Caller(lambda index, half: index + half).sum_up(4) == 8


@pytest.mark.parametrize("error", [ZeroDivisionError, KeyboardInterrupt])
def test_errors_pass_through_the_compiled_loop(error):
    def fail(index, half):
        raise error

    with pytest.raises(error):
        Caller(fail).sum_up(4)


def test_a_callback_that_returns_no_number_raises():
    with pytest.raises((TypeError, ValueError)):
        Caller(lambda index, half: None).sum_up(1)


def test_a_plain_python_member_works_and_is_identified():
    class Plain:
        def add(self, amount, times):
            return {"answer": 42}["answer"]

    pair = Pair(counter(), Plain())
    assert pair.add_to_both() == 42
    assert pair.first.total == 0.5
    assert list(python_parts(pair)) == [pair.second]
