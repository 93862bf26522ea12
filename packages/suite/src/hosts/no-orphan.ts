// Runs in the checked host's process. A host that hangs while it starts would otherwise outlive the check.
const parent = process.ppid

setInterval(() => process.ppid !== parent && process.exit(1), 1000).unref()
