"""The default parser, with a folder for each stage."""
