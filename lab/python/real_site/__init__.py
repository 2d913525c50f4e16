"""What the real-site profile adds to the seeded data and to every fixture."""
