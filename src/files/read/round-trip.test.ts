import { gzipSync } from 'node:zlib'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { read } from './testing/read'

const dialects = fc.record({
  separator: fc.constantFrom(',', ';', '\t', '|'),
  lineEnds: fc.constantFrom(['\n'], ['\r\n'], ['\r'], ['\n', '\r\n']),
  encoding: fc.constantFrom('utf8', 'utf8-mark', 'utf16le', 'utf16be', 'latin1'),
  locale: fc.constantFrom('en-US', 'de-DE', 'de-CH', 'en-IN', 'pt-BR'),
  grouping: fc.boolean(),
  money: fc.boolean(),
  dates: fc.constantFrom('Y-M-D', 'D/M/Y', 'M/D/Y', 'D.M.Y', 'D N Y', 'N D, Y'),
  missingMarker: fc.constantFrom('', 'NA', '#N/A', 'NULL', '?'),
  quoteAll: fc.boolean(),
  padding: fc.constantFrom('', ' '),
  trailing: fc.boolean(),
  above: fc.constantFrom('', 'sep', 'title', 'comment'),
  lastLineEnd: fc.boolean(),
  gzip: fc.boolean(),
  chunkBytes: fc.constantFrom(7, 100, 1 << 16)
})
type Dialect = typeof dialects extends fc.Arbitrary<infer Value> ? Value : never

const words = [
  'red',
  'São Paulo',
  'a, b',
  'x;y',
  'p|q',
  'say "hi"',
  '6" nail',
  'two\nlines',
  'None',
  "it's",
  '=1+1'
]
const day = fc
  .integer({ min: -5000, max: 25_000 })
  .map((days) => new Date(days * 864e5).toISOString().slice(0, 10))

/** Each kind's first cell is one that leaves no doubt about the column. */
const kinds = {
  number: {
    first: 1234.56,
    cell: fc.integer({ min: -1e9, max: 1e9 }).chain((n) => fc.constantFrom(n, n / 100, (n % 1e6) / 1000 + 0))
  },
  date: { first: '2024-03-28', cell: day },
  code: { first: '007', cell: fc.stringMatching(/^\d{3,20}$/) },
  word: { first: 'red', cell: fc.constantFrom(...words) }
}
type Kind = keyof typeof kinds

const tables = fc
  .array(fc.constantFrom<Kind>('number', 'date', 'code', 'word'), { minLength: 1, maxLength: 6 })
  .chain((others) => {
    const cells = others.map((kind) => fc.option<string | number>(kinds[kind].cell, { freq: 8 }))
    const row = fc.tuple(kinds.number.cell, ...cells)
    const columns: Kind[] = ['number', ...others]
    // The telling row goes anywhere, the last line too.
    return fc.tuple(fc.array(row, { minLength: 2, maxLength: 25 }), fc.nat(25)).map(([rows, at]) => ({
      columns,
      rows: rows.toSpliced(at, 0, columns.map((kind) => kinds[kind].first) as never)
    }))
  })

function cellText(value: string | number | null, kind: Kind, dialect: Dialect): string {
  if (value === null) return dialect.missingMarker
  if (typeof value === 'number') {
    const digits = Math.abs(value).toLocaleString(dialect.locale, { useGrouping: dialect.grouping })
    return dialect.money ? (value < 0 ? `($${digits})` : `$${digits}`) : value < 0 ? `-${digits}` : digits
  }
  if (kind !== 'date') return value
  const [Y, M, D] = value.split('-')
  const N = new Date(value).toLocaleString('en', { month: 'long', timeZone: 'UTC' })
  return dialect.dates.replace(/[YMDN]/g, (part) => ({ Y, M, D, N })[part]!)
}

function fileOf(lines: string[][], dialect: Dialect): Buffer {
  const { separator, encoding, lineEnds } = dialect
  const quote = (text: string) =>
    dialect.quoteAll || text.includes(separator) || /["\n]/.test(text)
      ? `"${text.replaceAll('"', '""')}"`
      : text
  const body = lines.map(
    (line) => line.map(quote).join(separator + dialect.padding) + (dialect.trailing ? separator : '')
  )
  const above = {
    '': [],
    sep: [`sep=${separator}`],
    title: ['Monthly report', ''],
    comment: ['# by hand, mostly']
  }[dialect.above]
  const all = [...above, ...body, ...(dialect.lastLineEnd ? [''] : [])]
  let text = all.reduce((joined, line, at) => joined + lineEnds[at % lineEnds.length] + line)
  if (encoding === 'latin1') text = text.replaceAll('’', '\x92')
  else if (encoding !== 'utf8') text = `\ufeff${text}`
  const bytes = Buffer.from(
    text,
    encoding === 'latin1' ? 'latin1' : encoding.startsWith('utf16') ? 'utf16le' : 'utf8'
  )
  if (encoding === 'utf16be') bytes.swap16()
  return dialect.gzip ? gzipSync(bytes) : bytes
}

test('random tables, written in random dialects, read back equal', { timeout: 0 }, async () => {
  await fc.assert(
    fc.asyncProperty(tables, dialects, async ({ columns, rows }, dialect) => {
      const names = columns.map((kind, at) => `${kind} ${at}`)
      const lines = rows.map((row) => row.map((value, at) => cellText(value, columns[at], dialect)))
      const result = await read(fileOf([names, ...lines], dialect), {}, dialect.chunkBytes)
      expect({ names: result.names, rows: result.rows }).toEqual({ names, rows })
    }),
    { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 150) }
  )
})
