"""A single-layer net's weights as tables and figures, and the strings behind each."""
