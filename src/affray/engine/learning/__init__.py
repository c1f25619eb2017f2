"""Best play for fights too large to solve: tactics that are learned by playing them."""
