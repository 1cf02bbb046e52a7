"""The project file, its migrations and undo, and model files."""
