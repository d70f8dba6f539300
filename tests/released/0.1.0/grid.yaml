notebook: mine.ipynb
fixed:
  network_file: pulldowns.tsv
grid:
  inflation: [1.2, 2.5]
