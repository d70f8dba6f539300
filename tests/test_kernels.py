"""Compiled loops run, whatever state their cache is in."""

import os
import runpy
import sys
from types import ModuleType

import numba
import pytest

SOURCE = "from ppilib._numerics.kernels import kernel\n@kernel\ndef double(x):\n    return 2 * x\n"


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Import a kernel anew, as another process would."""
    (tmp_path / "loop.py").write_text(SOURCE)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    monkeypatch.setitem(sys.modules, "loop", ModuleType("loop"))
    return lambda: runpy.run_path(str(tmp_path / "loop.py"), run_name="loop")["double"]


def is_loaded_from_disk(double):
    assert double(2) == 4
    return bool(double.stats.cache_hits)


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
@pytest.mark.parametrize("share", [0, 0.5], ids=["empty", "cut off"])
def test_a_damaged_cache_is_mended(load, tmp_path, ending, share):
    assert not is_loaded_from_disk(load())
    (file,) = tmp_path.rglob(f"*.{ending}")
    os.truncate(file, int(share * file.stat().st_size))
    assert not is_loaded_from_disk(load())
    assert is_loaded_from_disk(load())


@pytest.mark.parametrize("has_cache", [True, False])
def test_a_read_only_install_without_a_home(load, tmp_path, monkeypatch, has_cache):
    (blocked := tmp_path / "__pycache__").write_text("No folder can be made here, even by root.")
    for name in ("HOME", "XDG_CACHE_HOME", "PPILIB_CACHE"):
        monkeypatch.setenv(name, str(blocked))
    if has_cache:
        monkeypatch.setenv("PPILIB_CACHE", str(tmp_path / "cache"))
    assert not is_loaded_from_disk(load())
    assert is_loaded_from_disk(load()) == has_cache
