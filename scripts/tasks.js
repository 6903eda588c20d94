// These are the npm scripts that take several steps. Each works as the first command on a fresh clone.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { sandboxSwitches } from './find-electron.js'
import { writeLicences } from './licences.js'
import { exitCodeOf, handOver, main, root, runNode, SetUpError } from './run.js'
import { ensurePackages, setUp } from './set-up.js'
import { checkSandbox, ensureExportTargets, ensureXvfb } from './system.js'

const electronVite = 'node_modules/electron-vite/bin/electron-vite.js'
const playwright = 'node_modules/@playwright/test/cli.js'
const STATIC_CHECKS = ['lint', 'lint:imports', 'lint:unused', 'format:check', 'typecheck']

/** Runs an npm script. Its output is printed in one piece when it ends, so that it does not mix with another's. */
async function npmRun(name) {
  const options = { cwd: root, stdio: ['ignore', 'pipe', 'pipe'], shell: process.platform === 'win32' }
  const child = spawn('npm', ['run', name], options)
  const output = []
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => output.push(chunk))
  const [code] = await once(child, 'close')
  process.stdout.write(Buffer.concat(output))
  return { name, code }
}

async function runChecksAndUnitTests() {
  const checks = await Promise.all(STATIC_CHECKS.map(npmRun))
  return [...checks, await npmRun('test:unit')]
}

async function runEndToEndTests() {
  const child = spawn(process.execPath, [playwright, 'test', '--project=app'], {
    cwd: root,
    stdio: 'inherit'
  })
  return { name: 'test:e2e', code: await exitCodeOf(child) }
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
    // Each stage alone leaves a core idle at times, so they run side by side.
    const outcomes = await Promise.all([runChecksAndUnitTests(), runEndToEndTests()])
    const failed = outcomes.flat().filter(({ code }) => code !== 0)
    if (failed.length > 0) throw new SetUpError(`These failed: ${failed.map(({ name }) => name).join(', ')}.`)
    console.log('All checks and tests passed.')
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
