"""Designers' rules, for a program with an event loop, which must never wait for their files to be read or run."""

import asyncio

from affray.plugins.catalogue import hold_rules, load_rules, rulesets, stamps_of_rules


class HeldRules:
    """Make it before the event loop runs."""

    def __init__(self) -> None:
        hold_rules(loaded := load_rules())
        rulesets()  # which imports the installed ones
        self._stamps = loaded.stamps

    async def reload_if_edited(self) -> bool:
        """On a thread, while play goes on by the old rules. If they were, each fight must be read afresh."""
        if await asyncio.to_thread(stamps_of_rules) == self._stamps:
            return False
        hold_rules(loaded := await asyncio.to_thread(load_rules))
        self._stamps = loaded.stamps
        return True
