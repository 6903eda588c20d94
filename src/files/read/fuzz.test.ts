// Any input gives a sound result or a clear error, within a cap on processor time and on memory.
// FUZZ_RUNS and FUZZ_SEED ask for a longer or another run.
import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { MarginError } from '#core/errors'
import { type Random, seededRandom } from '#core/numeric/random'
import { scanDate, scanDateLoosely } from '#core/table/parse-date'
import { NumberCell, scanNumber } from '#core/table/parse-number'
import { changeReadOptions, dateOrders, readOptionsSchema, type ReadOptions } from '#core/table/read-options'
import { firstRows, formatDate, hasLevels } from '#core/table/table'
import { unattended } from '#core/work'
import { readTable } from './read-table'
import { openRecords } from './records'
import { sheetRows, workbookParts, zipOf } from './testing/archives'
import { parquetFixture, repeat, sourceOf } from './testing/read'

const RUNS = Number(process.env.FUZZ_RUNS ?? 300)
const SEED = Number(process.env.FUZZ_SEED ?? 1)
const CPU_SECONDS = 3
const PEAK_BYTES = 1.5e9

const PIECES = [
  ...',;\t|"\' \n\r\\#.-+/:()%$€eE0019T\0\ufeff<>&',
  '""',
  'sep=',
  'NA',
  'Total',
  'Mar',
  '2024',
  'PM',
  '999999999999'
]
const CELLS = [
  '-1,234.56',
  '(1.234,5 €)',
  '12e-3%',
  '28/03/24',
  '2024-03-28T14:05:00+01:00',
  'Thu, March 28th 2024 2:05 pm'
]
const TEXTS = [
  'Title,,\n\nname,size,when\n"a, b",1.5,2024-03-28\n"c\nd","1,234",03/04/2024\nNA,007,\nTotal,9,\n',
  'sep=;\na;b;\n1,5;x;\n2.000;X ;\n# note\n',
  '"a" "b"\n"1" 2 "x"\n"2" 3 "y"\n',
  'x\n1\n\n3\n',
  '{"a":1.5,"b":{"c":"x"}}\n{"a":null,"d":[1,2]}\n',
  '[{"a":1,"when":"2024-03-28"},\n{"a":"2","b":true}]',
  'id,a,b\n,Response,Open\nr1,"1,3",01/02/38\nr2,2,45379\nr3,:,20141013T000000\n\n,2,4E12\n',
  '+1 1:0.5 3:-1\n-1 qid:2 2:2.5 # note\n1 1:1e-2 2:1 3:4\n-1 2:7\n'
]
const PARQUET = ['types', 'pages-1', 'pages-2'].map(parquetFixture)
const PARTS = workbookParts({
  sheets: {
    A: sheetRows([
      ['a', 'b'],
      ['<c r="A2" s="1"><v>45379</v></c>', '<c t="s"><v>0</v></c>'],
      [2, 'y']
    ]),
    B: '<row r="3"/>'
  },
  strings: ['x &amp; y'],
  formats: ['yyyy-mm-dd']
})

const pick = <Item>(items: readonly Item[], random: Random): Item =>
  items[Math.floor(random() * items.length)]

function mutated(text: string, random: Random): string {
  for (let steps = 1 + Math.floor(random() * 6); steps > 0; steps--) {
    const at = Math.floor(random() * (text.length + 1))
    const span = text.slice(at, at + 1 + Math.floor(random() * 12))
    const piece = random() < 0.7 ? pick(PIECES, random) : random() < 0.5 ? span : ''
    // Long repeats find the patterns and loops whose time is not linear.
    const times = random() < 0.02 ? 5000 : 1
    text = text.slice(0, at) + piece.repeat(times) + text.slice(at + (random() < 0.4 ? span.length : 0))
  }
  return text
}

/** A run of bytes with the high bit set reads as a huge count or length. */
function withBytesChanged(original: Buffer, random: Random): Buffer {
  const bytes = Buffer.from(original)
  for (let steps = Math.floor(random() * 4); steps > 0; steps--) {
    const at = Math.floor(random() * bytes.length)
    if (random() < 0.3) bytes.subarray(at, at + 4).fill(pick([0xff, 0xfe], random))
    else bytes[at] = random() < 0.5 ? bytes[at] ^ (1 << (random() * 8)) : random() * 256
  }
  return bytes
}

async function inputOf(random: Random): Promise<Buffer> {
  const text = mutated(pick(TEXTS, random), random)
  const part = pick(Object.keys(PARTS), random)
  const bytes = await pick(
    [
      ...repeat(4, () => () => Buffer.from(text)),
      () => Buffer.from(text, pick(['utf16le', 'latin1'] as const, random)),
      () => gzipSync(text),
      ...repeat(3, () => () => withBytesChanged(pick(PARQUET, random), random)),
      () => zipOf({ 'a.csv': text }),
      () => zipOf({ ...PARTS, [part]: mutated(PARTS[part], random) }),
      () => Buffer.from(repeat(Math.floor(random() * 300), () => random() * 256))
    ],
    random
  )()
  if (random() < 0.15) bytes[Math.floor(random() * bytes.length)] = random() * 256
  return bytes
}

/** Reads as a table and as records, which must agree, and gives the remedies on offer. */
async function check(bytes: Buffer, options: ReadOptions): Promise<Partial<ReadOptions>[]> {
  const { table, detected, warnings } = await readTable(sourceOf(bytes, 4093), options, unattended)
  expect(new Set(table.columns.map(({ name }) => name)).size).toBe(table.columns.length)
  for (const column of table.columns) {
    const cells = hasLevels(column) ? column.codes : column.values
    const sound = hasLevels(column)
      ? column.codes.every((code) => code >= -1 && code < column.levels.length)
      : !column.values.some((value) => Math.abs(value) === Infinity)
    if (cells.length !== table.rowCount || !sound) expect.fail(`The column ${column.name} is unsound.`)
  }
  firstRows(table, 20)
  const keepLongRows = options.keepLongRows ?? detected.separator === null
  const records = await openRecords(sourceOf(bytes), { ...options, keepLongRows }, unattended)
  expect((await Array.fromAsync(records.batches())).flatMap(({ rows }) => rows)).toHaveLength(table.rowCount)
  return warnings.flatMap(({ remedies = [] }) => remedies.map(({ change }) => change))
}

function cpuSeconds(): number {
  const { user, system } = process.cpuUsage()
  return (user + system) / 1e6
}

test('files', { timeout: 0 }, async ({ annotate }) => {
  const counts = { read: 0, refused: 0, slowestSeconds: 0 }
  for (let run = 0; run < RUNS; run++) {
    const random = seededRandom(SEED, `file ${run}`)
    const bytes = await inputOf(random)
    const start = cpuSeconds()
    try {
      const change = pick(await check(bytes, {}), random)
      if (change) await check(bytes, readOptionsSchema.parse(changeReadOptions({}, change)))
      counts.read++
    } catch (error) {
      if (!(error instanceof MarginError) || error.code === 'unknown-column')
        throw new Error(`Run ${run}: ${JSON.stringify(bytes.toString('latin1', 0, 300))}`, { cause: error })
      counts.refused++
    }
    counts.slowestSeconds = Math.max(counts.slowestSeconds, cpuSeconds() - start)
    expect(
      counts.slowestSeconds,
      `run ${run}: ${JSON.stringify(bytes.toString('latin1', 0, 200))}`
    ).toBeLessThan(CPU_SECONDS)
  }
  const peakBytes = process.resourceUsage().maxRSS * 1024
  expect(peakBytes).toBeLessThan(PEAK_BYTES)
  expect(Math.min(counts.read, counts.refused)).toBeGreaterThan(RUNS / 20)
  await annotate(JSON.stringify({ ...counts, peakBytes }))
})

test('numbers and dates', { timeout: 0 }, async ({ annotate }) => {
  const random = seededRandom(SEED, 'cells')
  const cell = new NumberCell()
  const counts = { cells: 50 * RUNS, numbers: 0, dates: 0 }
  const start = cpuSeconds()
  for (let run = 0; run < counts.cells; run++) {
    const text = mutated(pick(CELLS, random), random)
    if (scanNumber(text, cell)) {
      counts.numbers++
      const plain = /^-?\d+(\.\d+)?$/.test(text)
      if (!Number.isFinite(cell.value) || (plain && cell.value !== Number(text)))
        expect.fail(`${text} gave ${cell.value}`)
    }
    const date = scanDateLoosely(text)
    if (date) counts.dates++
    for (const order of dateOrders) {
      if (!date || Number.isNaN(date[order])) continue
      const iso = formatDate(date[order], true)
      if (/^[1-9]/.test(iso) && Math.abs(scanDate(iso)!.ymd - date[order]) > 1e-8)
        expect.fail(`${text} gave ${iso}`)
    }
  }
  expect((cpuSeconds() - start) / counts.cells).toBeLessThan(1e-3)
  expect(Math.min(counts.numbers, counts.dates)).toBeGreaterThan(RUNS)
  await annotate(JSON.stringify(counts))
})
