"""The numbers behind each view of the prediction lab."""
