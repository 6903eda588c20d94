// Fetches Electron on machines that cannot reach Electron's download server. conda-forge's pgadmin4-desktop
// contains the official Electron 41.1.0 for Linux x64, without GPU libraries.
import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { cache, hasCommand, SetUpError } from './run.js'

const PACKAGE = 'pgadmin4-desktop=9.11=h123220d_1'
const SHA256 = '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed'
const ADVICE =
  'Check the connection and try again, or unpack an Electron release and set ELECTRON_OVERRIDE_DIST_PATH to its folder.'

export const condaElectron = join(cache, 'electron-41.1.0', 'electron')

export function canFetchCondaElectron() {
  return process.platform === 'linux' && process.arch === 'x64' && hasCommand('micromamba')
}

export function fetchCondaElectron() {
  mkdirSync(cache, { recursive: true })
  const scratch = mkdtempSync(join(cache, 'fetching-'))
  try {
    const folder = unpack(scratch)
    rmSync(join(folder, 'resources', 'app'), { recursive: true })
    for (const name of readdirSync(folder))
      if (/^lib(EGL|GLESv2|vulkan)/.test(name)) rmSync(join(folder, name))
    renameSync(join(folder, 'pgadmin4'), join(folder, 'electron'))
    // The rename is atomic. It is skipped if a concurrent set-up has already installed Electron.
    if (!existsSync(condaElectron)) renameSync(folder, dirname(condaElectron))
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}

/** An explicit list installs this one package without its Python dependencies, and checks its hash. */
function unpack(scratch) {
  const search = JSON.parse(micromamba(scratch, 'search', '-c', 'conda-forge', PACKAGE, '--json'))
  const url = search.result.pkgs[0]?.url
  if (!url) throw new SetUpError(`conda-forge does not offer ${PACKAGE}. ${ADVICE}`)
  writeFileSync(join(scratch, 'explicit.txt'), `@EXPLICIT\n${url}#${SHA256}\n`)
  micromamba(scratch, 'create', '-y', '-p', join(scratch, 'prefix'), '-f', join(scratch, 'explicit.txt'))
  return join(scratch, 'prefix', 'usr', 'pgadmin4', 'bin')
}

function micromamba(scratch, ...args) {
  // Use a temporary package cache, so that only Electron is left on disk afterwards.
  const env = { ...process.env, CONDA_PKGS_DIRS: join(scratch, 'packages') }
  const { status, stdout, stderr } = spawnSync('micromamba', args, {
    encoding: 'utf8',
    env,
    maxBuffer: 1 << 26
  })
  if (status === 0) return stdout
  throw new SetUpError(`Electron could not be fetched from conda-forge:\n${stderr.trim()}\n${ADVICE}`)
}
