packages:
  - packages/*

verifyDepsBeforeRun: error

# The host's packages are installed only for their types, so their peers are not needed.
autoInstallPeers: false
