"""The widgets that every workspace is built from."""
