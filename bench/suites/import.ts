// The app's real import, from the file to the library, against a pass of papaparse that keeps nothing.
import { closeSync, createReadStream, fsyncSync, openSync, rmSync, statSync, writeSync } from 'node:fs'
import { join } from 'node:path'
import Papa from 'papaparse'
import { type Random, seededRandom } from '#core/numeric/random'
import { formatCount } from '#core/phrases'
import { formatDate } from '#core/table/table'
import type { Margin } from '../../e2e/harness/margin'
import { type Bench, median, timed } from '../support/bench'
import { megabytes, ratio, seconds, table, verdict } from '../support/report'
import { type Strain, strainOf, withWindow } from '../support/window'

interface Style {
  name: string
  separator: string
  /** Twenty cells. */
  row(index: number, random: Random): (string | number)[]
}

const REGIONS = ['north', 'south', 'east', 'west', 'Île-de-France', 'central highlands']
const several = <Cell>(count: number, cell: () => Cell): Cell[] => Array.from({ length: count }, cell)
const whole = (below: number, random: Random): number => Math.floor(below * random())

const styles: Style[] = [
  {
    name: 'plain',
    separator: ',',
    row: (index, random) => [
      index + 1,
      formatDate(18_000 + whole(2000, random), false),
      ...several(11, () => (random() < 0.01 ? '' : (2000 * random() - 500).toFixed(3))),
      ...several(3, () => whole(100, random)),
      ...several(4, () => REGIONS[whole(REGIONS.length, random)])
    ]
  },
  {
    // Quoted text, an identifier and a time that differ in every row, and grouped decimal commas.
    name: 'hard',
    separator: ';',
    row: (index, random) => [
      `"K-${(index * 7919).toString(36)}"`,
      formatDate(18_000 + (index * 47) / 86_400, true).replace(/(\d+)-(\d+)-(\d+)/, '$3.$2.$1'),
      ...several(3, () => `${1 + whole(99, random)}.${100 + whole(900, random)},${10 + whole(90, random)} €`),
      ...several(11, () => (random() < 0.01 ? 'NA' : (100 * random()).toFixed(2).replace('.', ','))),
      ...several(4, () => `"${REGIONS[whole(REGIONS.length, random)]}"`)
    ]
  }
]

function writeTable(path: string, { separator, row }: Style, rows: number): void {
  const random = seededRandom(1)
  const file = openSync(path, 'w')
  writeSync(file, `${Array.from({ length: 20 }, (_, column) => `c${column + 1}`).join(separator)}\n`)
  for (let start = 0; start < rows; start += 1000)
    writeSync(
      file,
      Array.from({ length: 1000 }, (_, at) => `${row(start + at, random).join(separator)}\n`).join('')
    )
  // Or the library's first write would wait for this file to reach the disk.
  fsyncSync(file)
  closeSync(file)
}

function barePass(path: string, delimiter: string): Promise<void> {
  return new Promise((resolve, error) =>
    Papa.parse(createReadStream(path, 'utf8'), {
      delimiter,
      newline: '\n',
      chunk: () => undefined,
      complete: () => resolve(),
      error
    })
  )
}

/** From the click that opens the file to its first cell on screen. */
async function timePreview({ page, dialogs }: Margin, path: string): Promise<number> {
  await dialogs.open(path)
  const button = page.getByRole('button', { name: 'Import data…' }).first()
  await button.waitFor()
  const milliseconds = await button.evaluate(async (element: HTMLElement) => {
    const started = performance.now()
    element.click()
    while (!document.querySelector('dialog [role=gridcell]')?.textContent)
      await new Promise(requestAnimationFrame)
    return performance.now() - started
  })
  await page.keyboard.press('Escape')
  return milliseconds / 1000
}

interface Measured extends Strain {
  bare: number
  preview: number
}

/** The median times of three imports, each into a new app, and the worst of all else. */
async function measure(path: string, style: Style, rows: number): Promise<Measured> {
  const runs: Measured[] = []
  while (runs.length < 3) runs.push(await measureOnce(path, style, rows))
  const all = (key: keyof Measured): number[] => runs.map((run) => run[key] ?? 0)
  return {
    seconds: median(all('seconds')),
    bare: median(all('bare')),
    peakBytes: Math.max(...all('peakBytes')) || null,
    stallSeconds: Math.max(...all('stallSeconds')),
    preview: Math.max(...all('preview'))
  }
}

async function measureOnce(path: string, style: Style, rows: number): Promise<Measured> {
  const bare = await timed(() => barePass(path, style.separator), 1)
  return withWindow(async (margin) => {
    // The app starts its job processes just after its window.
    await margin.page.waitForTimeout(1000)
    const preview = await timePreview(margin, path)
    const strain = await strainOf(margin, async () => {
      const { rowCount } = await margin.importFile(path)
      if (rowCount !== rows) throw new Error(`${rowCount} of ${rows} rows were imported.`)
    })
    return { ...strain, bare, preview }
  })
}

export default async function (bench: Bench): Promise<void> {
  const [plain, hard] = styles
  const cases: [Style, number][] = [
    [plain, 1e5],
    [plain, 1e6],
    [hard, 1e6]
  ]
  // It takes minutes and several gigabytes, so it runs only when asked for: --only "ten million".
  if (bench.wants('ten million') && !bench.wants('')) cases.push([plain, 1e7])
  const row = table('Rows of 20 columns', 'File', 'papaparse', 'Import', 'Ratio', 'Peak', 'Stall', 'Preview')
  const verdicts: [string, boolean][] = []
  const times = new Map<number, number>()
  for (const [style, rows] of cases) {
    const name = `${formatCount(rows)} ${style.name}`
    if (rows < 1e7 && !bench.wants(name)) continue
    const path = join(bench.scratch, 'import.csv')
    writeTable(path, style, rows)
    const { seconds: time, bare, peakBytes, stallSeconds, preview } = await measure(path, style, rows)
    row(
      name,
      megabytes(statSync(path).size),
      seconds(bare),
      seconds(time),
      ratio(time / bare),
      megabytes(peakBytes),
      seconds(stallSeconds),
      seconds(preview)
    )
    rmSync(path)
    verdicts.push([`${name}: the preview opens within a second`, preview <= 1])
    if (rows === 1e6)
      verdicts.push(
        [`${name}: at most 3× a bare pass`, time <= 3 * bare],
        [`${name}: the window never stalls for 200 ms`, stallSeconds < 0.2]
      )
    if (rows === 1e6 && peakBytes) verdicts.push([`${name}: the whole app stays under 1 GB`, peakBytes < 1e9])
    const tenth = style === plain ? times.set(rows, time).get(rows / 10) : undefined
    if (tenth)
      verdicts.push([
        `${name}: ${ratio(time / tenth)} the time of a tenth of the rows, at most 12×`,
        time <= 12 * tenth
      ])
  }
  console.log()
  for (const [statement, met] of verdicts) verdict(statement, met)
}
