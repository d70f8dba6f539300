"""Find protein complexes in interaction data. The public names are listed in `__init__.pyi`."""

import lazy_loader

__version__ = "0.2.0"

# Names load on first use, so that the command line starts without pandas or Numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
