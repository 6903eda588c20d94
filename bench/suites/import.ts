// The app's real import, from the file to the library, against a pass of papaparse that keeps nothing.
import { closeSync, createReadStream, fsyncSync, openSync, rmSync, statSync, writeSync } from 'node:fs'
import { join } from 'node:path'
import Papa from 'papaparse'
import { type Random, seededRandom } from '#core/numeric/random'
import { formatCount } from '#core/phrases'
import { formatDate } from '#core/table/table'
import type { Margin } from '../../e2e/harness/margin'
import { type Bench, median, medianSeconds } from '../support/bench'
import { checkTarget, formatMegabytes, formatRatio, formatSeconds, startTable } from '../support/report'
import { type Load, measureLoad, withWindow } from '../support/window'

interface Style {
  name: string
  separator: string
  /** Draws the twenty cells of one row. */
  row(index: number, random: Random): (string | number)[]
}

const REGIONS = ['north', 'south', 'east', 'west', 'Île-de-France', 'central highlands']
const repeat = <Cell>(count: number, cell: () => Cell): Cell[] => Array.from({ length: count }, cell)
const randomInteger = (below: number, random: Random): number => Math.floor(below * random())

const styles: Style[] = [
  {
    name: 'plain',
    separator: ',',
    row: (index, random) => [
      index + 1,
      formatDate(18_000 + randomInteger(2000, random), false),
      ...repeat(11, () => (random() < 0.01 ? '' : (2000 * random() - 500).toFixed(3))),
      ...repeat(3, () => randomInteger(100, random)),
      ...repeat(4, () => REGIONS[randomInteger(REGIONS.length, random)])
    ]
  },
  {
    // This table has quoted text, grouped decimal commas, and an identifier and a time that differ in every row.
    name: 'hard',
    separator: ';',
    row: (index, random) => [
      `"K-${(index * 7919).toString(36)}"`,
      formatDate(18_000 + (index * 47) / 86_400, true).replace(/(\d+)-(\d+)-(\d+)/, '$3.$2.$1'),
      ...repeat(
        3,
        () =>
          `${1 + randomInteger(99, random)}.${100 + randomInteger(900, random)},${10 + randomInteger(90, random)} €`
      ),
      ...repeat(11, () => (random() < 0.01 ? 'NA' : (100 * random()).toFixed(2).replace('.', ','))),
      ...repeat(4, () => `"${REGIONS[randomInteger(REGIONS.length, random)]}"`)
    ]
  }
]

function writeTable(path: string, { separator, row }: Style, rowCount: number): void {
  const random = seededRandom(1)
  const file = openSync(path, 'w')
  writeSync(file, `${Array.from({ length: 20 }, (_, column) => `c${column + 1}`).join(separator)}\n`)
  for (let start = 0; start < rowCount; start += 1000) {
    const lines = Array.from({ length: 1000 }, (_, at) => row(start + at, random).join(separator))
    writeSync(file, `${lines.join('\n')}\n`)
  }
  // Without this, the library's first write would wait for this file to reach the disk.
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

/** Returns the seconds from the click that opens the file to its first cell on screen. */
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

interface ImportResult extends Load {
  barePassSeconds: number
  previewSeconds: number
}

/**
 * Imports a file three times, each into a new app. Returns the median times, and the worst value of each other
 * measurement.
 */
async function measure(path: string, style: Style, rowCount: number): Promise<ImportResult> {
  const runs: ImportResult[] = []
  while (runs.length < 3) runs.push(await measureOnce(path, style, rowCount))
  const valuesOf = (key: keyof ImportResult): number[] => runs.map((run) => run[key] ?? 0)
  return {
    seconds: median(valuesOf('seconds')),
    barePassSeconds: median(valuesOf('barePassSeconds')),
    peakBytes: Math.max(...valuesOf('peakBytes')) || null,
    stallSeconds: Math.max(...valuesOf('stallSeconds')),
    previewSeconds: Math.max(...valuesOf('previewSeconds'))
  }
}

async function measureOnce(path: string, style: Style, rowCount: number): Promise<ImportResult> {
  const barePassSeconds = await medianSeconds(() => barePass(path, style.separator), 1)
  return withWindow(async (margin) => {
    // The app starts its job processes just after its window.
    await margin.page.waitForTimeout(1000)
    const previewSeconds = await timePreview(margin, path)
    const load = await measureLoad(margin, async () => {
      const imported = await margin.importFile(path)
      if (imported.rowCount !== rowCount)
        throw new Error(`${imported.rowCount} of ${rowCount} rows were imported.`)
    })
    return { ...load, barePassSeconds, previewSeconds }
  })
}

export default async function importSuite(bench: Bench): Promise<void> {
  const [plain, hard] = styles
  const cases: [Style, number][] = [
    [plain, 1e5],
    [plain, 1e6],
    [hard, 1e6]
  ]
  // This case takes minutes and several gigabytes, so it runs only when asked for: --only "ten million".
  // Without --only every name is wanted, even the empty one.
  if (bench.wants('ten million') && !bench.wants('')) cases.push([plain, 1e7])
  const printRow = startTable(
    'Rows of 20 columns',
    'File',
    'papaparse',
    'Import',
    'Ratio',
    'Peak',
    'Stall',
    'Preview'
  )
  const verdicts: [string, boolean][] = []
  const times = new Map<number, number>()
  for (const [style, rows] of cases) {
    const name = `${formatCount(rows)} ${style.name}`
    if (rows < 1e7 && !bench.wants(name)) continue
    const path = join(bench.scratch, 'import.csv')
    writeTable(path, style, rows)
    const {
      seconds: time,
      barePassSeconds,
      peakBytes,
      stallSeconds,
      previewSeconds
    } = await measure(path, style, rows)
    printRow(
      name,
      formatMegabytes(statSync(path).size),
      formatSeconds(barePassSeconds),
      formatSeconds(time),
      formatRatio(time / barePassSeconds),
      formatMegabytes(peakBytes),
      formatSeconds(stallSeconds),
      formatSeconds(previewSeconds)
    )
    rmSync(path)
    verdicts.push([`${name}: the preview opens within a second`, previewSeconds <= 1])
    if (rows === 1e6)
      verdicts.push(
        [`${name}: at most 3× a bare pass`, time <= 3 * barePassSeconds],
        [`${name}: the window never stalls for 200 ms`, stallSeconds < 0.2]
      )
    if (rows === 1e6 && peakBytes) verdicts.push([`${name}: the whole app stays under 1 GB`, peakBytes < 1e9])
    if (style !== plain) continue
    times.set(rows, time)
    const tenth = times.get(rows / 10)
    if (tenth)
      verdicts.push([
        `${name}: ${formatRatio(time / tenth)} the time of a tenth of the rows, at most 12×`,
        time <= 12 * tenth
      ])
  }
  console.log()
  for (const [statement, met] of verdicts) checkTarget(statement, met)
}
