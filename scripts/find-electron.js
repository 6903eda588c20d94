// Finds Electron, fetching it if need be. This file ships with the command, so it uses Node alone.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { condaElectron, fetchCondaElectron } from './conda-electron.js'
import { SetUpError } from './run.js'

const DOWNLOAD_MS = 10 * 60_000
const EXECUTABLE =
  { win32: 'electron.exe', darwin: 'Electron.app/Contents/MacOS/Electron' }[process.platform] ?? 'electron'

/** @returns {{ path: string, source: string }} the executable, and which of the three routes gave it. */
export function findElectron() {
  return overridden() ?? downloaded() ?? fromConda() ?? fetchElectron()
}

/** Chromium refuses to start as root with its sandbox on. Every other user keeps it. */
export function sandboxSwitches() {
  return process.getuid?.() === 0 ? ['--no-sandbox'] : []
}

function overridden() {
  const folder = process.env.ELECTRON_OVERRIDE_DIST_PATH
  if (!folder) return null
  const path = join(folder, EXECUTABLE)
  if (existsSync(path)) return { path, source: 'ELECTRON_OVERRIDE_DIST_PATH' }
  throw new SetUpError(`ELECTRON_OVERRIDE_DIST_PATH is set, but there is no ${path}. Correct it or unset it.`)
}

function packageFolder() {
  try {
    return dirname(createRequire(import.meta.url).resolve('electron/package.json'))
  } catch {
    return null
  }
}

function downloaded() {
  const folder = packageFolder()
  if (!folder || !existsSync(join(folder, 'path.txt'))) return null
  const path = join(folder, 'dist', readFileSync(join(folder, 'path.txt'), 'utf8'))
  return existsSync(path) ? { path, source: 'its own download' } : null
}

function fromConda() {
  return existsSync(condaElectron) ? { path: condaElectron, source: 'conda-forge' } : null
}

function fetchElectron() {
  const folder = packageFolder()
  console.error('Downloading Electron, once…')
  const attempt =
    folder &&
    spawnSync(process.execPath, [join(folder, 'install.js')], { encoding: 'utf8', timeout: DOWNLOAD_MS })
  if (!downloaded()) {
    const cause = attempt?.error?.message ?? attempt?.stderr?.match(/^\w*Error.*/m)?.[0]
    console.error(`Electron’s own download failed${cause ? ` (${cause})` : ''}. Trying conda-forge…`)
    fetchCondaElectron()
  }
  const electron = downloaded() ?? fromConda()
  console.error(`Electron came from ${electron.source}.`)
  return electron
}
