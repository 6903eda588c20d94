// Checks and installs the system libraries and the display that Electron needs on Linux.
import { spawnSync } from 'node:child_process'
import { existsSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { hasCommand, run, SetUpError } from './run.js'

const isLinux = process.platform === 'linux'
const isRoot = process.getuid?.() === 0

export function hasDisplay() {
  return !isLinux || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY)
}

/** Installs the shared libraries that Electron lacks. Returns true if there were any. */
export function ensureLibraries(electron) {
  if (!isLinux) return false
  const missing = spawnSync('ldd', [electron], { encoding: 'utf8' }).stdout?.match(/\S+(?= => not found)/g)
  if (!missing) return false
  // Newer Debian and Ubuntu releases have renamed two of the packages.
  const currentName = (name) =>
    spawnSync('apt-cache', ['show', `${name}t64`]).status === 0 ? `${name}t64` : name
  install(`Electron needs ${[...new Set(missing)].join(', ')}.`, () =>
    ['libgtk-3-0', 'libnss3', 'libgbm1', 'libasound2'].map(currentName)
  )
  return true
}

/** Installs the virtual display Xvfb if there is no real display. */
export function ensureXvfb() {
  if (hasDisplay() || ['Xvfb', 'xauth'].every(hasCommand)) return
  install('There is no display, so Xvfb is needed.', () => ['xvfb', 'xauth'])
}

/** Installs the database servers and the browser in which the tests run a model's exports. */
export function ensureExportTargets() {
  const isThereByPackage = {
    postgresql: hasCommand('initdb') || existsSync('/usr/lib/postgresql'),
    'mariadb-server-core': hasCommand('mariadbd') || existsSync('/usr/sbin/mariadbd'),
    chromium: Boolean(process.env.CHROMIUM) || hasCommand('chromium')
  }
  const lacking = Object.keys(isThereByPackage).filter((name) => !isThereByPackage[name])
  if (lacking.length > 0) install(`The tests of exports need ${lacking.join(', ')}.`, () => lacking)
}

/** Chromium's sandbox needs user namespaces, or else a helper that root owns. */
export function checkSandbox(electron) {
  if (!isLinux || isRoot || !hasCommand('unshare') || spawnSync('unshare', ['-Ur', 'true']).status === 0)
    return
  const helper = join(dirname(electron), 'chrome-sandbox')
  const stats = statSync(helper, { throwIfNoEntry: false })
  if (!stats || (stats.uid === 0 && stats.mode & 0o4000)) return
  throw new SetUpError(
    `This system restricts user namespaces, so Electron’s sandbox needs its helper set up once:\n\n  sudo chown root '${helper}' && sudo chmod 4755 '${helper}'`
  )
}

/** Installs Debian packages as root, and otherwise tells the user how to. `listPackages` returns their names. */
function install(reason, listPackages) {
  if (!isRoot || !hasCommand('apt-get')) {
    throw new SetUpError(
      `${reason} On Debian or Ubuntu, run:\n\n  sudo apt-get install ${listPackages().join(' ')}`
    )
  }
  console.error(`${reason} Installing…`)
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }
  run('apt-get', ['update', '-qq'], { env })
  run('apt-get', ['install', '-y', '-qq', '--no-install-recommends', ...listPackages()], { env })
}
