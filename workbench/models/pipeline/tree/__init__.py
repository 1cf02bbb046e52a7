"""The stage that gives each word its governor and relation."""
