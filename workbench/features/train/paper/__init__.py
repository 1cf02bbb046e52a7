"""The tables and figures of Lyon (1996), under her numbers, computed on any corpus."""
