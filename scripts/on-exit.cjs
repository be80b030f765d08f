// Stands in for signal-exit in the bundle. A lock that a signal leaves behind goes stale within seconds.
module.exports = (listener) => process.on("exit", listener);
