"""The queue, list, curves and reports of runs, which the Train and Predict workspaces share."""
