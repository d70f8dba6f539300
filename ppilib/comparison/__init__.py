"""What changes between two conditions, or between two networks."""
