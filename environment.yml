# What builds fprofdoctor. Never activate it: the doctor would examine these tools in place of yours.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_impl_linux-64=14
  - sysroot_linux-64=2.17
  - binutils_impl_linux-64=2.46.1
  - cmake=4.4
  - ninja=1.13
  - liblief=0.17.6
  - libdwarf-dev=2.1.0
  - cli11=2.7.2
  - libboost-headers=1.85.0
  - fmt=12.2.0
  - nlohmann_json=3.12.0
  - catch2=3.16.0
  # The last that needs no Abseil.
  - re2=2023.03.02
  - utfcpp=4.0.8
  - tomlplusplus=3.3.0
  - pugixml=1.15
  - libcapstone=5.0.9
  - elfutils=0.194
  - zlib=1.3
