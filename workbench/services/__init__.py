"""What the workspaces share: the model in use, training, subcorpora, import and export."""
