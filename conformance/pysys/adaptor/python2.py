"""Loads Python 2 drivers by translating, in memory, the few constructs that Python 3 dropped and they use."""

import ast
import importlib.machinery
import importlib.util
import re
import sys
from pathlib import Path
from types import CodeType


class _Modernise(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        match node:
            case ast.Call(func=ast.Attribute(value=owner, attr="has_key"), args=[key]):
                return ast.Compare(key, [ast.In()], [owner])
            case ast.Call(func=ast.Attribute(value=owner, attr="next"), args=[]):
                return _call("next", owner)
            case ast.Call(func=ast.Name(id="map")):
                # Drivers name their own variables "list".
                return ast.List([ast.Starred(node, ast.Load())], ast.Load())
        return node


def _call(function: str, argument: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(function, ast.Load()), [argument], [])


class Loader(importlib.machinery.SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        source = importlib.util.decode_source(self.get_data(self.path))
        source = re.sub(r"(?m)^(\s*raise \w+), *(.*)$", r"\1(\2)", source)
        tree = ast.fix_missing_locations(_Modernise().visit(ast.parse(source, self.path)))
        code: CodeType = compile(tree, self.path, "exec")
        return code


def translate_imports(folder: Path) -> None:
    """Makes every module below a folder load as Python 2."""

    def finder(path: str) -> importlib.machinery.FileFinder:
        if not Path(path).is_relative_to(folder):
            raise ImportError
        return importlib.machinery.FileFinder(path, (Loader, [".py"]))

    sys.path_hooks.insert(0, finder)
