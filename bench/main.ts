import { existsSync, mkdtempSync, rmSync } from 'node:fs'
import { availableParallelism, cpus, tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { parseArgs } from 'node:util'
import type { Bench, Suite } from './support/bench'
import { findPython } from './support/python'

/** Each file in suites/ is one suite, named after the file. */
const suitesByPath = import.meta.glob<Suite>('./suites/*.ts', { eager: true, import: 'default' })
const suites = new Map(Object.entries(suitesByPath).map(([path, suite]) => [basename(path, '.ts'), suite]))

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: 'string', multiple: true }, 'no-peers': { type: 'boolean' } }
})
const chosenSuites = positionals.filter((word) => suites.has(word))
const [folder = null, ...extra] = positionals.filter((word) => !suites.has(word))
if (extra.length > 0 || (folder && !existsSync(folder))) {
  console.error(`“${extra[0] ?? folder}” is neither a folder nor a suite (${[...suites.keys()].join(', ')}).`)
  process.exit(2)
}

const bench: Bench = {
  folder,
  scratch: mkdtempSync(join(tmpdir(), 'margin-bench-')),
  python: values['no-peers'] ? null : findPython(),
  wants: (name) => values.only?.some((part) => name.toLowerCase().includes(part.toLowerCase())) ?? true
}
console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.versions.node}`)
if (!folder) console.log('No data folder was given, so only the samples and generated tables are used.')
try {
  for (const [name, suite] of suites) {
    if (chosenSuites.length > 0 && !chosenSuites.includes(name)) continue
    console.log(`\n## ${name}`)
    await suite(bench)
  }
} finally {
  rmSync(bench.scratch, { recursive: true })
}
