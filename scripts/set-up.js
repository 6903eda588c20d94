// Installs whatever is missing. It runs on a fresh clone, so it imports no npm packages.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { findElectron } from './find-electron.js'
import { root, run } from './run.js'
import { ensureLibraries } from './system.js'

function isInstalled(folder, { version }) {
  const manifest = join(root, folder, 'package.json')
  return existsSync(manifest) && JSON.parse(readFileSync(manifest, 'utf8')).version === version
}

/** Installs the locked packages, unless each is there already at its version. */
export function ensurePackages() {
  const { packages } = JSON.parse(readFileSync(join(root, 'package-lock.json'), 'utf8'))
  const needed = Object.entries(packages).filter(
    ([folder, entry]) => folder && !entry.optional && !entry.devOptional
  )
  if (needed.every(([folder, entry]) => isInstalled(folder, entry))) return
  console.error('Installing packages…')
  // Under `npm install --global`, npm's own settings would reach this install and make it global too.
  const inherited = /^npm_config_(global|location|prefix|local_prefix|install_links|omit|dry_run|json)$/i
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !inherited.test(name)))
  // Both commands follow the lockfile. Unlike `ci`, `install` keeps the packages that are already there.
  const install = existsSync(join(root, 'node_modules')) ? ['install', '--no-save'] : ['ci']
  const args = [
    ...install,
    '--include=dev',
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
    '--loglevel=error'
  ]
  run('npm', args, { env, shell: process.platform === 'win32' })
}

/** Returns the path of an Electron that is ready to run. */
export function setUp() {
  ensurePackages()
  const { path, source } = findElectron()
  console.error(`Using Electron from ${source}: ${path}`)
  ensureLibraries(path)
  return path
}
