import { spawnSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { root, type Bench } from './bench'

/** Installs the peers from conda-forge into the user's cache, once. Without micromamba there are none. */
export function findPython(): string | null {
  const prefix = join(process.env.MARGIN_CACHE ?? '.', 'peers')
  const python = join(prefix, process.platform === 'win32' ? 'python.exe' : 'bin/python')
  const packages = ['scikit-learn', 'catboost']
  // oneDAL is built for x86 processors only.
  if (process.arch === 'x64') packages.push('scikit-learn-intelex')
  const hasPeers = (): boolean => spawnSync(python, ['-c', 'import catboost, sklearn']).status === 0
  if (!hasPeers()) {
    console.error(`Installing ${packages.join(', ')} in ${prefix}`)
    const words = ['create', '--yes', '--quiet', '--prefix', prefix, '--channel', 'conda-forge', ...packages]
    // This lets the solver take a build of CatBoost that supports graphics cards. It runs without one too.
    const env = { ...process.env, CONDA_OVERRIDE_CUDA: '12.9' }
    spawnSync('micromamba', words, { stdio: ['ignore', 2, 2], env })
  }
  if (hasPeers()) return python
  console.error(
    'The peers could not be installed, so Margin is timed alone. They need micromamba on the PATH.'
  )
  return null
}

/**
 * Runs bench/peers/SCRIPT in a process of its own, and returns what it passes to `common.answer`. Typed
 * arrays anywhere in the input reach `common.request()` as NumPy arrays. Returns null if there are no peers.
 */
export function runPeer<Answer>(bench: Bench, script: string, input: object): Answer | null {
  if (!bench.python) return null
  let arrays = 0
  const request = JSON.stringify(input, (_, value) => {
    if (!ArrayBuffer.isView(value)) return value
    const file = join(bench.scratch, `array-${arrays++}`)
    writeFileSync(file, new Uint8Array(value.buffer, value.byteOffset, value.byteLength))
    return { file, dtype: value.constructor.name.replace('Array', '').toLowerCase() }
  })
  // Numeric libraries get their default settings, whatever this shell has set.
  const tuning = /^(OPENBLAS|MKL|OMP)_/
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !tuning.test(name)))
  const run = spawnSync(bench.python, ['-B', join(root, 'bench/peers', script)], {
    input: request,
    env,
    encoding: 'utf8',
    maxBuffer: 2 ** 30
  })
  if (run.status !== 0) throw new Error(`${script} failed:\n${run.stderr}`)
  return JSON.parse(run.stdout.trimEnd().split('\n').at(-1) ?? '') as Answer
}
