"""The list of Faust's and aiokafka's private names is true, and complete."""

import ast
import inspect
import re
from importlib import import_module
from pathlib import Path

import pytest

import infra.kafka
import streams
from streams.faust_patches.private_names import PRIVATE_NAMES


def resolve(owner):
    module, _, name = owner.partition(":")
    return getattr(import_module(module), name) if name else import_module(module)


def as_it_is_now(owner, listed):
    """The name as the list would have to give it, or None if it is gone."""
    name, has_parameters, _ = listed.partition("(")
    if has_parameters and hasattr(owner, name):
        parameters = [each for each in inspect.signature(getattr(owner, name)).parameters if each != "self"]
        return f"{name}({', '.join(parameters)})"
    if hasattr(owner, name):
        return name
    classes = [each for each in getattr(owner, "__mro__", ()) if each.__module__ != "builtins"]
    is_set = any(re.search(rf"\bself\.{name}(: .*)? = ", inspect.getsource(each)) for each in classes)
    return name if is_set else None


@pytest.mark.parametrize("owner", PRIVATE_NAMES)
def test_library_still_has_every_private_name_that_we_rely_on(owner):
    changed = {
        listed: now or "gone"
        for listed in PRIVATE_NAMES[owner]
        if (now := as_it_is_now(resolve(owner), listed)) != listed
    }
    assert not changed, f"{owner} has changed under us. Mend the code that uses these, then private_names.py"


def test_a_name_that_has_gone_or_changed_is_noticed():
    consumer = resolve("aiokafka:AIOKafkaConsumer")
    assert as_it_is_now(consumer, "_fetch") is None
    assert as_it_is_now(consumer, "seek(partition)") == "seek(partition, offset)"


def borrowed_names(path):
    """Those with an underscore that the file takes from another object, inherits, or overrides."""
    nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
    own = {node.attr for node in attributes if isinstance(node.ctx, ast.Store)}
    own |= {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)}
    names = {node.attr for node in attributes if ast.unparse(node.value) != "self" or node.attr not in own}
    module = import_module(
        ".".join(path.relative_to(Path(streams.__file__).parents[1]).with_suffix("").parts)
    )
    for _, ours in inspect.getmembers(module, inspect.isclass):
        if ours.__module__ == module.__name__:
            bases = [base for base in ours.__bases__ if base.__module__.startswith(("faust", "aiokafka"))]
            names |= {
                name
                for name, value in vars(ours).items()
                if inspect.isfunction(value) and any(hasattr(base, name) for base in bases)
            }
    return {name for name in names if re.match("_[a-z]", name)}


def test_every_private_name_in_our_code_is_listed_and_none_is_listed_in_vain():
    files = [
        path for package in (streams, infra.kafka) for path in Path(package.__file__).parent.rglob("*.py")
    ]
    used = {name for path in files if path.stem != "__init__" for name in borrowed_names(path)}
    listed = {name.partition("(")[0] for names in PRIVATE_NAMES.values() for name in names if name[0] == "_"}
    assert used == listed
