"""Tells from a function's source whether a list serves it as well as an array, which is slower to loop over.

The answer is no unless it is certain: a list adds, slices and indexes differently, and its numbers raise
errors where numpy's give infinity.
"""

import ast
import inspect
import linecache
import math
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

import numpy as np

Definition = ast.FunctionDef | ast.Lambda
_READERS = ("len", "sum", "min", "max", "zip", "enumerate", "list", "tuple", "set", "sorted", "reversed")
_WHOLE_OPERATORS = (ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod)


def reads_only_items(function: Any) -> bool:
    """Whether it only loops over its argument, or reads single items of it, and does plain arithmetic."""
    if not inspect.isfunction(function) or function.__code__.co_argcount != 1 or function.__kwdefaults__:
        return False
    definitions = _definitions(function.__code__, "".join(linecache.getlines(function.__code__.co_filename)))
    # Of several lambdas on one line, nothing tells which this is.
    return len(definitions) == 1 and _Reading(function, definitions[0]).is_plain()


class _Reading:
    def __init__(self, function: FunctionType, definition: Definition) -> None:
        self.argument = function.__code__.co_varnames[0]
        body = definition.body if isinstance(definition.body, list) else [definition.body]
        self.nodes = [node for statement in body for node in ast.walk(statement)]
        self.parents = {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}
        stored = [n for n in self.nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
        parameters = {node.arg for node in ast.walk(definition) if isinstance(node, ast.arg)}
        self.local = parameters | {name.id for name in stored}
        self.outer = function.__globals__ | dict(inspect.getclosurevars(function).nonlocals)
        self.whole = {name for name, value in self.outer.items() if type(value) is int} - self.local
        uncounted = {name.id for name in stored if not self._is_counter(name)}
        self.whole |= self.local - parameters - uncounted

    def is_plain(self) -> bool:
        return all(map(self._is_harmless, self.nodes))

    def _is_harmless(self, node: ast.AST) -> bool:
        match node:
            case ast.Name(id=self.argument):
                return self._reads_items(node)
            case ast.Name(id=name) if name not in self.local and name in self.outer:
                return self.outer[name] is math or _is_wide(self.outer[name])
            case ast.Attribute(value=owner):
                return (
                    isinstance(owner, ast.Name)
                    and owner.id not in self.local
                    and self.outer.get(owner.id) is math
                )
            case ast.BinOp(op=operator, right=operand) | ast.AugAssign(op=operator, value=operand):
                if isinstance(operator, ast.Pow):
                    return isinstance(operand, ast.Constant) and operand.value in (2, 3, 4)
                divides = isinstance(operator, ast.Div | ast.FloorDiv | ast.Mod)
                return not divides or isinstance(operand, ast.Constant) or self._is_whole(operand)
        return not isinstance(node, ast.Invert | ast.Import | ast.ImportFrom)

    def _reads_items(self, use: ast.AST) -> bool:
        match self.parents.get(use):
            case ast.Subscript(value=value, slice=index, ctx=ast.Load()) if value is use:
                return self._is_whole(index)
            case ast.For(iter=iterated) | ast.comprehension(iter=iterated):
                return iterated is use
            case ast.Call() as call:
                return self._calls(call, *_READERS) and (len(call.args) == 1 or self._calls(call, "zip"))
        return False

    def _is_whole(self, node: ast.AST) -> bool:
        match node:
            case ast.BinOp(left=left, op=operator, right=right):
                return (
                    isinstance(operator, _WHOLE_OPERATORS) and self._is_whole(left) and self._is_whole(right)
                )
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return self._is_whole(operand)
            case ast.Name(id=name):
                return name in self.whole
        return self._calls(node, "len") or (isinstance(node, ast.Constant) and type(node.value) is int)

    def _is_counter(self, stored: ast.Name) -> bool:
        match self.parents[stored]:
            case ast.For(iter=iterated) | ast.comprehension(iter=iterated):
                return self._calls(iterated, "range")
            case ast.Assign(value=value):
                return self._calls(value, "len")
            case ast.Tuple(elts=names) as both:
                match self.parents[both]:
                    case ast.Assign(value=ast.Tuple(elts=values)) if len(values) == len(names):
                        return self._calls(values[names.index(stored)], "len")
        return False

    def _calls(self, node: ast.AST, *builtins: str) -> bool:
        name = node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else ""
        return name in builtins and name not in self.local and name not in self.outer


def _is_wide(data: Any) -> bool:
    """Whether it holds only 64-bit numbers. A narrower one times Python's stays narrow, and may wrap."""
    if isinstance(data, np.ndarray | np.generic):
        return data.dtype in (np.int64, np.float64)
    if type(data) in (list, tuple, dict):
        items = data.values() if isinstance(data, dict) else data
        return set(map(type, items)) <= {int, float} or all(map(_is_wide, items))
    return type(data) in (int, float, bool)


@lru_cache(maxsize=64)
def _definitions(code: CodeType, source: str) -> list[Definition]:
    """Those on the function's first line; none if the file has changed since it ran."""
    try:
        tree = ast.parse(source)
        if code not in _codes_in(compile(tree, code.co_filename, "exec", dont_inherit=True)):
            return []
    except (SyntaxError, ValueError):
        return []
    found = (node for node in ast.walk(tree) if isinstance(node, Definition))
    return [node for node in found if node.lineno == code.co_firstlineno]


def _codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in filter(inspect.iscode, code.co_consts):
        yield from _codes_in(constant)
