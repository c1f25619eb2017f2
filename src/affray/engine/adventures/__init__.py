"""Adventures, simulated: many runs go through each fight together, and each carries its own party."""
