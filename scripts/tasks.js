// The npm scripts that take several steps. Each works as the first command on a fresh clone.
import { join } from 'node:path'
import { sandboxSwitches } from './find-electron.js'
import { writeLicences } from './licences.js'
import { handOver, main, root, run, runNode } from './run.js'
import { ensurePackages, setUp } from './set-up.js'
import { checkSandbox, ensureXvfb } from './system.js'

const electronVite = 'node_modules/electron-vite/bin/electron-vite.js'
const npmRun = (script) =>
  run('npm', ['run', script], { stdio: 'inherit', shell: process.platform === 'win32' })

function build() {
  ensurePackages()
  runNode('scripts/build-wasm.js')
  runNode(electronVite, 'build', '--logLevel', 'warn')
  writeLicences()
}

const tasks = {
  build,

  start(words) {
    setUp()
    build()
    // A file is named from where the user stands, which npm has left.
    process.chdir(process.env.INIT_CWD ?? '.')
    return handOver(process.execPath, [join(root, 'bin/margin.js'), ...words], process.env)
  },

  dev(words) {
    const electron = setUp()
    checkSandbox(electron)
    runNode('scripts/build-wasm.js')
    const { ELECTRON_RUN_AS_NODE, ...env } = process.env
    const all = [join(root, electronVite), 'dev', '--watch', '--', ...sandboxSwitches(), ...words]
    return handOver(process.execPath, all, { ...env, ELECTRON_EXEC_PATH: electron })
  },

  async package() {
    const electron = setUp()
    build()
    // Only now is electron-builder sure to be installed.
    const { pack } = await import('./package.js')
    await pack(electron)
  },

  test() {
    checkSandbox(setUp())
    ensureXvfb()
    build()
    const checks = [
      'lint',
      'lint:imports',
      'lint:unused',
      'format:check',
      'typecheck',
      'test:unit',
      'test:e2e'
    ]
    for (const script of checks) npmRun(script)
  }
}

const [name, ...words] = process.argv.slice(2)
await main(() => tasks[name](words))
