"""Each workspace's work, without Qt."""
