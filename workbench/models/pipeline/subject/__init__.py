"""The structured net: one layer of named weights over the tags, subject and head of a sentence."""
