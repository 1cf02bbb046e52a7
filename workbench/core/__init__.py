"""Errors, progress, atomic files and the kernel decorator."""
