"""Compiled kernels on disk. It is only a cache: whatever is wrong with it, the kernel is compiled again."""

import hashlib
import pickle
import sys
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

import llvmlite
import numba
from numba.core import caching, serialize
from numba.core.compiler import CompileResult
from platformdirs import user_cache_path

DIGEST_BYTES = hashlib.sha256().digest_size


def cache_folder() -> Path:
    return Path(numba.config.CACHE_DIR or user_cache_path("affray", appauthor=False))


def read(name: str) -> bytes | None:
    """None unless it is just as it was written. LLVM would abort the program on damaged machine code."""
    with suppress(OSError):
        stored = (cache_folder() / name).read_bytes()
        if stored[:DIGEST_BYTES] == _digest(name, content := stored[DIGEST_BYTES:]):
            return content
    return None


def write(name: str, content: bytes) -> None:
    unfinished = cache_folder() / f"{uuid.uuid4().hex}.new"
    with suppress(OSError):
        try:
            unfinished.parent.mkdir(parents=True, exist_ok=True)
            unfinished.write_bytes(_digest(name, content) + content)
            unfinished.replace(unfinished.with_name(name))
        finally:
            unfinished.unlink(missing_ok=True)


def _digest(name: str, content: bytes) -> bytes:
    return hashlib.sha256(name.encode() + content).digest()


class KernelCache(caching.NullCache):
    def __init__(self, name: str) -> None:
        self.name = name

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        if (content := read(self._file_name(sig, target_context))) is None:
            return None
        try:
            parts = pickle.loads(content)
        except Exception:  # it names a class that has since moved
            return None
        return CompileResult._rebuild(target_context, *parts)

    def save_overload(self, sig: Any, compiled: Any) -> None:
        if not compiled.library.has_dynamic_globals:
            write(self._file_name(sig, compiled.target_context), serialize.dumps(compiled._reduce()))

    def _file_name(self, sig: Any, target_context: Any) -> str:
        made_by = sys.version, numba.__version__, llvmlite.__version__, target_context.codegen().magic_tuple()
        return f"{self.name}-{hashlib.sha256(repr((sig, made_by)).encode()).hexdigest()[:12]}.kernel"
