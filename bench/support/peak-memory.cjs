// Preloaded into the command. Its launcher is plain Node, and the work is done on Electron's.
if (process.versions.electron)
  process.on('exit', () => console.error(`\npeak bytes ${1024 * process.resourceUsage().maxRSS}`))
