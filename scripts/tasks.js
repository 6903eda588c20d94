// These are the npm scripts that take several steps. Each works as the first command on a fresh clone.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { sandboxSwitches } from './find-electron.js'
import { writeLicences } from './licences.js'
import { handOver, main, root, runNode, SetUpError } from './run.js'
import { ensurePackages, setUp } from './set-up.js'
import { checkSandbox, ensureExportTargets, ensureXvfb } from './system.js'

const electronVite = 'node_modules/electron-vite/bin/electron-vite.js'
const playwright = 'node_modules/@playwright/test/cli.js'

/** Runs npm scripts side by side, each to its end, and names those that failed. */
async function npmRun(...scripts) {
  const options = { cwd: root, stdio: 'inherit', shell: process.platform === 'win32' }
  const exitCodes = await Promise.all(
    scripts.map(async (name) => {
      const [code] = await once(spawn('npm', ['run', name], options), 'exit')
      return code
    })
  )
  const failed = scripts.filter((_, index) => exitCodes[index] !== 0)
  if (failed.length > 0) throw new SetUpError(`These failed: ${failed.join(', ')}.`)
}

function build() {
  ensurePackages()
  runNode('scripts/build-page.js')
  runNode(electronVite, 'build', '--logLevel', 'warn')
  writeLicences()
}

function prepareTests() {
  checkSandbox(setUp())
  ensureXvfb()
  build()
}

const tasks = {
  build,

  start(args) {
    setUp()
    build()
    // npm runs scripts in the project's folder, but the user names a file relative to their own.
    process.chdir(process.env.INIT_CWD ?? '.')
    return handOver(process.execPath, [join(root, 'bin/margin.js'), ...args], process.env)
  },

  dev(args) {
    const electron = setUp()
    checkSandbox(electron)
    runNode('scripts/build-page.js')
    const { ELECTRON_RUN_AS_NODE, ...env } = process.env
    const viteArgs = [join(root, electronVite), 'dev', '--watch', '--', ...sandboxSwitches(), ...args]
    return handOver(process.execPath, viteArgs, { ...env, ELECTRON_EXEC_PATH: electron })
  },

  async package() {
    const electron = setUp()
    build()
    // Only now is electron-builder sure to be installed.
    const { pack } = await import('./package.js')
    await pack(electron)
  },

  typecheck() {
    ensurePackages()
    runNode('scripts/build-page.js')
    // TypeScript 7 is several times as fast, but Vue's checker and ESLint still need the API of version 6.
    const projects = ['core', 'node', 'page', 'bench'].map((name) => `tsconfig/${name}.json`)
    runNode('node_modules/typescript-7/bin/tsc', '--build', ...projects)
    runNode('node_modules/vue-tsc/bin/vue-tsc.js', '--project', 'tsconfig/web.json')
  },

  async test() {
    prepareTests()
    await npmRun('lint', 'lint:imports', 'lint:unused', 'format:check', 'typecheck')
    await npmRun('test:unit')
    runNode(playwright, 'test', '--project=app')
  },

  exports() {
    prepareTests()
    ensureExportTargets()
    runNode('scripts/electron-node.js', 'node_modules/vitest/vitest.mjs', 'run', '--project=databases')
    runNode(playwright, 'test', '--project=browser')
  },

  long() {
    prepareTests()
    runNode(playwright, 'test', '--project=soak', '--project=long')
  }
}

const [name, ...args] = process.argv.slice(2)
await main(() => tasks[name](args))
