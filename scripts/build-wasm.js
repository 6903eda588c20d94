// Compiles the solver's AssemblyScript twice, with and without relaxed SIMD, into one TypeScript module.
import { createHash } from 'node:crypto'
import { existsSync, readFileSync, readdirSync, realpathSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

const script = fileURLToPath(import.meta.url)
const folder = join(script, '../../src/core/svm/simd')
const sources = join(folder, 'assembly')
const output = join(folder, 'binaries.generated.ts')

function fingerprint() {
  const hash = createHash('sha256').update(readFileSync(script))
  for (const name of readdirSync(sources).sort()) hash.update(readFileSync(join(sources, name)))
  return `// Made by scripts/build-wasm.js from sources ${hash.digest('hex')}`
}

async function compile(features) {
  const { default: asc } = await import('assemblyscript/asc')
  const options = [
    ['index.ts', '--baseDir', sources, '--outFile', 'solver.wasm', '-O3', '--noAssert'],
    ['--runtime', 'stub', '--use', 'abort=', '--enable', features.join()],
    ['--importMemory', '--sharedMemory', '--noExportMemory', '--initialMemory', '1'],
    ['--maximumMemory', '65536']
  ]
  let binary
  const writeFile = (_, bytes) => {
    binary = bytes
  }
  const { error, stderr } = await asc.main(options.flat(), { writeFile })
  if (error) throw new Error(`The solver did not compile:\n${stderr}`)
  return Buffer.from(binary).toString('base64')
}

/** Compiles the solver unless its sources are unchanged. */
export default async function buildWasm() {
  const header = fingerprint()
  if (existsSync(output) && readFileSync(output, 'utf8').startsWith(header)) return
  const relaxedBinary = await compile(['simd', 'threads', 'relaxed-simd'])
  const plainBinary = await compile(['simd', 'threads'])
  const lines = [
    header,
    `export const relaxedBinary: string = '${relaxedBinary}'`,
    `export const plainBinary: string = '${plainBinary}'`
  ]
  const draft = join(folder, `${process.pid}.generated.ts`)
  writeFileSync(draft, lines.join('\n') + '\n')
  renameSync(draft, output)
}

if (process.argv[1] && realpathSync(process.argv[1]) === script) await buildWasm()
