"""Compiled kernels and threads, sparse matrices and statistics. Nothing here knows a protein."""
