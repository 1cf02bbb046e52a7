"""Hypertag Workbench: find subjects and heads with rules and readable nets."""
