"""The parts of the Lab page: its tools, their forms, their runs, and what a worker does for each."""
