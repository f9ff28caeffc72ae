# conda env create -f environment.yml, then in it: pip install --no-deps -e .
name: v2l_lite
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pytorch-cpu>=2.4
  - h5py>=3.10
  - ipywidgets>=8.1
  - joblib>=1.4
  - jupyterlab>=4.2
  - matplotlib-base>=3.8
  - nbval>=0.11
  - numpy>=2.0
  - openpyxl>=3.1
  - pandas>=2.2
  - pillow>=10.3
  - pooch>=1.8
  - scikit-learn>=1.6
  - scipy>=1.13
  - tqdm>=4.66
  - pip
  - pip:
      - otter-grader>=7
