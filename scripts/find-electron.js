// Finds Electron, fetching it if need be. This file ships with the command, so it imports no npm packages.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { canFetchCondaElectron, condaElectron, fetchCondaElectron } from './conda-electron.js'
import { SetUpError } from './run.js'

const DOWNLOAD_MS = 10 * 60_000
const EXECUTABLE =
  { win32: 'electron.exe', darwin: 'Electron.app/Contents/MacOS/Electron' }[process.platform] ?? 'electron'

/** Returns the `path` of Electron's executable, and the `source` that it came from. */
export function findElectron() {
  return fromOverride() ?? fromOwnDownload() ?? fromConda() ?? fetchElectron()
}

/** Chromium refuses to start as root with its sandbox on. Every other user keeps it. */
export function sandboxSwitches() {
  return process.getuid?.() === 0 ? ['--no-sandbox'] : []
}

function fromOverride() {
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

function fromOwnDownload() {
  const folder = packageFolder()
  if (!folder || !existsSync(join(folder, 'path.txt'))) return null
  const path = join(folder, 'dist', readFileSync(join(folder, 'path.txt'), 'utf8'))
  return existsSync(path) ? { path, source: 'its own download' } : null
}

function fromConda() {
  return existsSync(condaElectron) ? { path: condaElectron, source: 'conda-forge' } : null
}

/**
 * Electron's downloader ignores a proxy unless it is told to look for one, and does not read npm's proxy
 * settings.
 */
export function downloadEnvironment(env) {
  const names = [
    'https_proxy',
    'HTTPS_PROXY',
    'http_proxy',
    'HTTP_PROXY',
    'npm_config_https_proxy',
    'npm_config_proxy'
  ]
  const proxy = names.map((name) => env[name]).find(Boolean)
  return proxy ? { ...env, ELECTRON_GET_USE_PROXY: '1', HTTPS_PROXY: proxy } : env
}

/** Explains a failed download, and what to do about it, from what Electron's installer printed. */
export function explainDownload(printed, platform) {
  const byHand = 'unpack an Electron release and set ELECTRON_OVERRIDE_DIST_PATH to its folder.'
  if (!/native binding/.test(printed)) {
    const cause = printed.match(/^\w*Error.*/m)?.[0]
    const detail = cause ? ` (${cause})` : ''
    return `Electron could not be downloaded${detail}. Check the connection, set HTTPS_PROXY to your proxy or ELECTRON_MIRROR to a mirror, or ${byHand}`
  }
  const remedy =
    platform === 'win32'
      ? 'Either VCRUNTIME140.dll is missing, or Smart App Control blocked it. Install the Microsoft Visual C++ Redistributable, and look in Windows Security under App & browser control. Smart App Control blocks the build too, so with it use an installer that was built on another computer. Otherwise,'
      : 'Instead,'
  return `Electron was downloaded, but its unzipper did not load. ${remedy} ${byHand}`
}

function fetchElectron() {
  const folder = packageFolder()
  console.error('Downloading Electron, once…')
  const options = { encoding: 'utf8', timeout: DOWNLOAD_MS, env: downloadEnvironment(process.env) }
  const attempt = folder && spawnSync(process.execPath, [join(folder, 'install.js')], options)
  if (!fromOwnDownload()) {
    const failure = explainDownload(String(attempt?.error ?? attempt?.stderr ?? ''), process.platform)
    if (!canFetchCondaElectron()) throw new SetUpError(failure)
    console.error(`${failure}\nTrying conda-forge…`)
    fetchCondaElectron()
  }
  const electron = fromOwnDownload() ?? fromConda()
  if (!electron) throw new SetUpError('Electron was downloaded, but its program is missing. Try again.')
  console.error(`Electron came from ${electron.source}.`)
  return electron
}
