// Runs a script on Electron's own Node, which has relaxed SIMD and can load better-sqlite3.
import { spawnSync } from 'node:child_process'
import electron from 'electron'

const run = spawnSync(electron, process.argv.slice(2), {
  stdio: 'inherit',
  env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' }
})
process.exit(run.status ?? 1)
