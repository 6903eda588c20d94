// Bundles src/page, with Margin's reader and scorer, into one TypeScript module for the export of a page that scores
// rows.
import { readdirSync, readFileSync, realpathSync, renameSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import buildWasm from './build-wasm.js'

const script = fileURLToPath(import.meta.url)
const root = join(script, '../..')
const output = join(root, 'src/files/export/page.generated.ts')
const nodeBuffer = join(root, 'src/page/node-buffer.ts')

/** The page refuses packed files, so it leaves out their readers, which need Node. */
const readersOfPackedFiles = /^\.\/(workbook\/workbook|parquet\/parquet|bytes\/zip|inflate)$/

/**
 * These would end a script element early, or be changed by the browser. They occur only in literals, which can escape
 * them.
 */
const UNSAFE_IN_HTML = /<(?=\/script|!--)|[\0\r\p{Cs}]/giu

function isUpToDate() {
  const folders = ['core', 'presentation', 'files', 'operations', 'page'].map((name) =>
    join(root, 'src', name)
  )
  const sources = folders.flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((path) => join(folder, path))
  )
  const changeTime = (path) => statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0
  const inputs = [
    script,
    join(root, 'package-lock.json'),
    ...sources.filter((path) => /(?<!\.test)\.(ts|css)$/.test(path))
  ]
  return inputs.every((path) => changeTime(path) <= changeTime(output))
}

/** The unit tests also run this as their global set-up. */
export default async function buildPage() {
  await buildWasm()
  if (isUpToDate()) return
  const { build } = await import('vite')
  const [{ output: files }] = await build({
    root,
    configFile: false,
    logLevel: 'warn',
    resolve: { alias: { 'node:buffer': nodeBuffer, 'node:string_decoder': 'string_decoder/' } },
    build: {
      write: false,
      license: { fileName: 'licences.md' },
      lib: { entry: 'src/page/main.ts', formats: ['iife'], name: 'page' },
      rolldownOptions: {
        external: readersOfPackedFiles,
        transform: { inject: { Buffer: [nodeBuffer, 'Buffer'] } }
      }
    }
  })
  const licences = `${readFileSync(join(root, 'LICENSE'), 'utf8')}\n${files.find(({ fileName }) => fileName === 'licences.md').source}`
  const parts = {
    script: files[0].code.replace(
      UNSAFE_IN_HTML,
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
    ),
    style: readFileSync(join(root, 'src/page/page.css'), 'utf8').replaceAll('\r', ''),
    licences: licences.replace(/--+!?>/g, '')
  }
  const lines = Object.entries(parts).map(
    ([name, text]) => `export const ${name}: string = ${JSON.stringify(text)}`
  )
  const draft = join(output, `../${process.pid}.generated.ts`)
  writeFileSync(draft, ['// Made by scripts/build-page.js.', ...lines, ''].join('\n'))
  renameSync(draft, output)
}

if (process.argv[1] && realpathSync(process.argv[1]) === script) await buildPage()
