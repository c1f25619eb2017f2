"""What the fork server holds ready, since it takes far longer to import than most commands take to run."""

import gc
import importlib

from numba.core.registry import cpu_target

from affray.plugins.catalogue import installed

MODULES = """
    affray.cli.main affray.engine.methods affray.play.campaign
    altair fastapi nicegui.ui prompt_toolkit pytest rich.console uvicorn
"""

for name in MODULES.split():
    importlib.import_module(name)
for ruleset in installed().values():
    ruleset.load()
cpu_target.target_context.refresh()
gc.freeze()
