"""The paper's nets, a module each."""
