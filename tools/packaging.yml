channels:
  - conda-forge
  - nodefaults
dependencies:
  - patchelf
