"""A real Indico on loopback: its install, its servers, its invented data and a control API for tests."""
