channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang=22
  - compiler-rt=22
