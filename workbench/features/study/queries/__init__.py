"""Queries: reading them, and finding what they match."""
