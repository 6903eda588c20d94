// Runs a script on Electron's own Node, which has relaxed SIMD and can load better-sqlite3.
import { findElectron } from './find-electron.js'
import { handOver, main } from './run.js'

await main(() =>
  handOver(findElectron().path, process.argv.slice(2), { ...process.env, ELECTRON_RUN_AS_NODE: '1' })
)
