"""The one sparse layer of named weights: its templates, its training and its stored form."""
