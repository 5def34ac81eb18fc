# Newer tools for the tests to examine, beside the system's.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - binutils_impl_linux-64=2.46.1
  - gfortran_impl_linux-64=16
  - fpm=0.13
  - powershell=7.6
