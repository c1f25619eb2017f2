"""One module a page, or a dialog of one."""
