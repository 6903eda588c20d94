// Gathers the notices that must ship with the app into out/licences.txt.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { root } from './run.js'

const read = (path) => readFileSync(join(root, path), 'utf8').trim()

export function writeLicences() {
  const samples = JSON.parse(read('resources/samples/credits.json')).map(
    ({ name, credit }) => `${name}: ${credit}`
  )
  const sections = [
    `# Margin\n\n${read('LICENSE')}`,
    `# Sample data\n\n${samples.join('\n')}`,
    `# better-sqlite3\n\n${read('node_modules/better-sqlite3/LICENSE')}`,
    '# Electron and Chromium\n\nTheir notices are beside the Electron executable.',
    // The bundler lists the libraries that it bundled.
    read('out/main/licences.md'),
    read('out/renderer/licences.md')
  ]
  writeFileSync(join(root, 'out/licences.txt'), sections.join('\n\n') + '\n')
}
