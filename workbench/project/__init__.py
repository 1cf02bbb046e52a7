"""The project file and model files."""
