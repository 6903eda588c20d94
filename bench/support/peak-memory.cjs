// Preloaded into the command, to print its peak memory. The command's launcher is plain Node, so only the
// process on Electron's Node, which does the work, prints it.
if (process.versions.electron)
  process.on('exit', () => console.error(`\npeak bytes ${1024 * process.resourceUsage().maxRSS}`))
