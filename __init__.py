"""How many short answers must be graded, and which? A benchmark and a scoring tool.

`__init__.pyi` lists the public names. Each loads on first use, to keep `--help` quick.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
