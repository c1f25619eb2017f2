"""Rulesets in a designer's own files: loading one, and remembering where it is."""

import hashlib
import json
import linecache
import re
import sys
import traceback
from collections.abc import Collection
from dataclasses import MISSING, fields
from functools import lru_cache
from pathlib import Path
from types import ModuleType

from platformdirs import user_config_path

from affray.errors import BadInput, BadRules
from affray.kit import Fight, Fighter, Ruleset, Sheet


def load_ruleset(path: Path) -> Ruleset:
    """As the file now stands: one that has been saved since is run again."""
    try:
        return _run(path.resolve(), path.read_bytes())
    except OSError as error:
        raise BadRules(f"{path}: cannot be read: {error.strerror}") from None


@lru_cache(maxsize=32)
def _run(path: Path, code: bytes) -> Ruleset:
    # Each version is a module of its own, so the classes of an older one still find theirs.
    module = ModuleType(f"affray_rules_{hashlib.sha256(bytes(path) + code).hexdigest()[:12]}")
    module.__file__, sys.modules[module.__name__] = str(path), module
    linecache.checkcache(str(path))
    try:
        exec(compile(code, path, "exec"), vars(module))
        ruleset = getattr(module, "RULESET", None)
        if not isinstance(ruleset, Ruleset):
            raise TypeError("it should end with RULESET = kit.Ruleset(...)")
        if not re.fullmatch(r"[a-z0-9_]+", ruleset.id):
            raise ValueError(f"the id {ruleset.id!r} should be of small letters, digits and underscores")
        _require_state_is_declared(ruleset)
        for form in (ruleset.sheet, ruleset.house_rules, ruleset.scene):
            form.model_rebuild()
    except SyntaxError as error:
        raise BadRules(f"{path}, line {error.lineno}: {error.msg}") from None
    except Exception as error:
        raise BadRules(explain(error, [str(path)])) from None
    return ruleset


def _require_state_is_declared(ruleset: Ruleset) -> None:
    for own, base in ((ruleset.fighter, Fighter), (ruleset.fight, Fight)):
        for field in fields(own):
            is_new = field.name not in base.__dataclass_fields__
            if is_new and field.default is MISSING and field.default_factory is MISSING:
                raise BadRules(f"{own.__name__}.{field.name} needs a default, such as `= 0`")
    if ruleset.sheet is Sheet and any(
        sub.__module__ in ruleset.own_modules for sub in Sheet.__subclasses__()
    ):
        raise BadRules("the Ruleset should name your sheet, with `sheet=Sheet`")


def explain(error: BaseException, files: Collection[str]) -> str:
    """The error, at the last line of one of `files` that led to it."""
    what = str(error) if isinstance(error, BadRules) else f"{type(error).__name__}: {error}"
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in files]
    if not frames:
        return f"{', '.join(sorted(files))}: {what}"
    return f"{frames[-1].filename}, line {frames[-1].lineno}: {what}\n    {frames[-1].line}"


def _settings() -> Path:
    return user_config_path("affray", appauthor=False) / "rulesets.json"


def remembered() -> dict[str, Path]:
    try:
        return {key: Path(path) for key, path in json.loads(_settings().read_bytes()).items()}
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise BadInput(f"{_settings()} cannot be read: {error}") from None


def remember(rulesets: dict[str, Path]) -> None:
    _settings().parent.mkdir(parents=True, exist_ok=True)
    unfinished = _settings().with_suffix(".new")
    unfinished.write_text(json.dumps({key: str(path) for key, path in rulesets.items()}, indent=2))
    unfinished.replace(_settings())
