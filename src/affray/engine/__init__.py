"""The odds engine: the compiler, the simulator and the solver."""
