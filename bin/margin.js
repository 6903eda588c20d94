#!/usr/bin/env node
// The `margin` command. Subcommands run on Electron's Node, with no display; anything else opens the window.
import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { findElectron, sandboxSwitches } from '../scripts/find-electron.js'
import { handOver, main, root, SetUpError } from '../scripts/run.js'
import { checkSandbox, ensureLibraries, hasDisplay } from '../scripts/system.js'
import { runSubcommand } from './subcommand.js'
import { windowRequest } from './window-request.js'

const cliScript = join(root, 'out', 'main', 'cli.js')
// In the packaged app, this file runs on the bundled Electron, which finds the app without being given its
// path.
const isPackaged = Boolean(process.versions.electron)

/**
 * The loader exits with this code if a shared library is missing. Checking for them beforehand would slow every
 * run.
 */
const MISSING_LIBRARY_CODE = 127

async function runWithLibraries(electron, args) {
  const run = () => runSubcommand(electron, [cliScript, ...args])
  await run()
  if (process.exitCode !== MISSING_LIBRARY_CODE) return
  const hasInstalled = ensureLibraries(electron)
  if (hasInstalled) await run()
}

function openWindow(electron, { file, switches }) {
  if (file && !existsSync(file)) throw new SetUpError(`There is no file “${file}”. See margin --help.`)
  if (!hasDisplay()) {
    throw new SetUpError('There is no display for the window. The subcommands need none: see margin --help.')
  }
  ensureLibraries(electron)
  if (!switches.includes('--no-sandbox')) checkSandbox(electron)
  // An editor's terminal may have set this, and it would turn the window into plain Node.
  const { ELECTRON_RUN_AS_NODE, ...env } = process.env
  const args = [...sandboxSwitches(), ...switches]
  if (!isPackaged) args.unshift(root)
  if (file) args.push(resolve(file))
  return handOver(electron, args, env)
}

await main(() => {
  if (!existsSync(cliScript)) throw new SetUpError('Margin is not built. Run npm run build.')
  const args = process.argv.slice(2)
  const request = windowRequest(args)
  const path = isPackaged ? process.execPath : findElectron().path
  return request ? openWindow(path, request) : runWithLibraries(path, args)
})
