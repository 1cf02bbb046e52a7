"""The paper's parser: one net finds the subject, and a second its head."""
