"""Rules, strings and the lattice that holds them."""
