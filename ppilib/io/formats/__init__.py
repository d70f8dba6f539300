"""One small file per format: how it is recognised, what its columns mean, and its defaults."""
