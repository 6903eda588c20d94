// Bundles a TypeScript entry point outside the app's own build, for the unit tests and the benchmarks.
import { mkdirSync, renameSync, writeFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { build } from 'vite'

const root = fileURLToPath(new URL('..', import.meta.url))
const folder = join(root, 'node_modules/.cache/bundles')

/** Returns the path of one file that holds the entry point and all that it imports. */
export async function bundle(entry) {
  const { output } = await build({
    root,
    configFile: false,
    logLevel: 'error',
    plugins: [modulePath(), sourceLocations()],
    ssr: { noExternal: true, external: ['better-sqlite3', '@playwright/test'] },
    build: { ssr: entry, write: false, rolldownOptions: { output: { codeSplitting: false } } }
  })
  const path = join(folder, relative(root, entry).replace(/\W+/g, '-') + '.mjs')
  mkdirSync(folder, { recursive: true })
  writeFileSync(`${path}.${process.pid}`, output[0].code)
  renameSync(`${path}.${process.pid}`, path)
  return path
}

/**
 * The scripts and the end-to-end harness find the project's files relative to their own source. This plugin
 * replaces `import.meta.url` and `import.meta.dirname` with their original values.
 */
function sourceLocations() {
  return {
    name: 'source-locations',
    transform(code, id) {
      if (!/^(scripts|e2e)\b/.test(relative(root, id))) return null
      return code
        .replaceAll('import.meta.url', JSON.stringify(pathToFileURL(id).href))
        .replaceAll('import.meta.dirname', JSON.stringify(dirname(id)))
    }
  }
}

/** A plugin that makes `import path from './worker?modulePath'` work as it does in electron-vite. */
export function modulePath() {
  const suffix = '?modulePath'
  return {
    name: 'module-path',
    enforce: 'pre',
    async load(id) {
      if (!id.endsWith(suffix)) return null
      const path = await bundle(id.slice(0, -suffix.length))
      return `export default ${JSON.stringify(path)}`
    }
  }
}
