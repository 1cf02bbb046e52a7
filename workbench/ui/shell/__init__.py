"""The main window, and what lies round its workspaces."""
