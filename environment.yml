# conda env create --file environment.yml && conda activate ppilib && ppilib run demo
name: ppilib
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - beautifulsoup4
  - click
  - ipykernel
  - ipython
  - jinja2
  - joblib>=1.4
  - jupyter_client
  - jupyterlab
  - latex2mathml
  - lazy-loader
  - matplotlib-base
  - nbconvert-core
  - nbformat
  - networkx
  - numba
  - numpy>=2
  - pandas>=3
  - papermill
  - platformdirs
  - pooch
  - pyyaml
  - rdata
  - requests
  - scipy>=1.17
  - seaborn
  - tqdm
  - pip
  - pip:
      # conda-forge's goatools is too old: its similarities use the wrong common ancestor.
      - goatools>=1.6.9
      - xlsxwriter>=3.3.8
      - python-calamine>=0.12
      - --editable .
