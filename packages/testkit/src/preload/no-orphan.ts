// Runs in the host's process. A host that hangs while it starts would otherwise outlive whoever started it.
const parent = process.ppid

setInterval(() => process.ppid !== parent && process.exit(1), 1000).unref()
