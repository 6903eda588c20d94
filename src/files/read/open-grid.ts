import { MarginError } from '#core/errors'
import { listed, quoted } from '#core/phrases'
import type { ReadOptions, ReadWarning } from '#core/table/read-options'
import { firstBytes, type Source } from './bytes/source'
import { unsupported } from './bytes/unsupported'
import { listZip, type ZipEntry } from './bytes/zip'
import { type Grid, isBlank, type Sheet } from './grid/grid'
import { openText } from './text/text-grid'
import { openWorkbook } from './workbook/workbook'

/** Tells the container by its first bytes, whatever the file is called. */
export async function openGrid(source: Source, options: ReadOptions): Promise<Grid> {
  const signature = (await firstBytes(source.stream(), 4)).toString('hex')
  if (signature === '504b0304') return openZip(source, options)
  const gzip = signature.startsWith('1f8b')
  const packed = { name: source.name, size: source.size, stream: () => source.stream() }
  const text = await openText(
    { ...packed, packing: gzip ? 'gzip' : 'none' },
    options,
    source.recordedEncoding
  )
  return { ...text, format: gzip ? 'gzip' : 'text', sheets: [], sheet: null }
}

const OTHER_DOCUMENTS: [RegExp, string, string][] = [
  [/^xl\/workbook\.bin$/, 'a binary Excel workbook (.xlsb)', 'In Excel, save it as .xlsx or CSV'],
  [/^content\.xml$/, 'an OpenDocument file (such as .ods)', 'In LibreOffice, save it as .xlsx or CSV'],
  [/^Index\/Document\.iwa$/, 'a Numbers document', 'In Numbers, export it to Excel or CSV'],
  [/^(?:word|ppt)\//, 'a Word or PowerPoint document', 'Copy the table, and paste it into Margin']
]

async function openZip(source: Source, options: ReadOptions): Promise<Grid> {
  const entries = await listZip(source)
  const other = OTHER_DOCUMENTS.find(([path]) => entries.some((entry) => path.test(entry.path)))
  if (other) throw unsupported(source.name, other[1], other[2])
  const workbook = await openWorkbook(source.name, entries)
  const sheets = workbook ?? textFiles(source, entries, options)
  if (sheets.length === 0)
    throw unsupported(
      source.name,
      'an archive with no sheet or text table in it',
      'Unpack it, and import the file within'
    )
  const { sheet, grid } = await chooseSheet(source.name, sheets, options.sheet)
  const others =
    options.sheet === undefined ? sheets.filter((candidate) => candidate !== sheet && !candidate.hidden) : []
  return {
    ...grid,
    format: workbook ? 'xlsx' : 'zip',
    sheets: sheets.map(({ name }) => name),
    sheet: sheet.name,
    read() {
      const pass = grid.read()
      return { ...pass, warnings: () => [...othersWarning(sheet, others), ...pass.warnings()] }
    }
  }
}

function textFiles(source: Source, entries: ZipEntry[], options: ReadOptions): Sheet[] {
  return entries
    .filter(
      ({ path }) =>
        /\.(?:csv|tsv|tab|psv|txt|dat|data)$/i.test(path) && !/(?:^|\/)(?:__MACOSX\/|\.)/.test(path)
    )
    .map((entry) => ({
      name: entry.path,
      hidden: /(?:^|\/)(?:readme|licen[cs]e)/i.test(entry.path),
      open: async () => openText(await entry.open(), options, source.recordedEncoding)
    }))
}

/** Unless the user has chosen, the first sheet that holds a table: a cover or notes may precede it. */
async function chooseSheet(
  file: string,
  sheets: Sheet[],
  chosen: string | undefined
): Promise<{ sheet: Sheet; grid: Awaited<ReturnType<Sheet['open']>> }> {
  const visible = sheets.filter(({ hidden }) => !hidden)
  const candidates =
    chosen === undefined
      ? (visible.length > 0 ? visible : sheets).slice(0, 8)
      : [sheetNamed(file, sheets, chosen)]
  let best = { sheet: candidates[0], grid: await candidates[0].open(), rank: -1 }
  for (const sheet of candidates.length > 1 ? candidates : []) {
    const grid = sheet === best.sheet ? best.grid : await sheet.open()
    const rank = await tableRank(grid)
    if (rank > best.rank) best = { sheet, grid, rank }
    if (rank === 2) break
  }
  return best
}

/** 0 for an empty sheet, 2 for several rows of several cells, and 1 for anything between. */
async function tableRank(grid: Pick<Grid, 'read'>): Promise<number> {
  let [filled, wide] = [0, 0]
  for await (const { rows } of grid.read().batches) {
    filled += rows.filter((row) => !isBlank(row)).length
    wide += rows.filter((row) => row.filter((cell) => cell !== '').length > 1).length
    if (wide > 2 || filled > 200) break
  }
  return wide > 2 || filled > 200 ? 2 : Math.min(1, filled)
}

function sheetNamed(file: string, sheets: Sheet[], name: string): Sheet {
  const sheet =
    sheets.find((candidate) => candidate.name === name) ??
    sheets.find((candidate) => candidate.name.toLowerCase() === name.toLowerCase()) ??
    (/^\d+$/.test(name) ? sheets[Number(name) - 1] : undefined)
  if (sheet) return sheet
  const names = listed(
    sheets.slice(0, 12).map((candidate) => quoted(candidate.name)),
    sheets.length
  )
  throw new MarginError(
    'unknown-sheet',
    `${quoted(file)} has no sheet named ${quoted(name)}. It has ${names}.`,
    { usage: true }
  )
}

function othersWarning(sheet: Sheet, others: Sheet[]): ReadWarning[] {
  if (others.length === 0) return []
  const shown = others.slice(0, 3).map(({ name }) => name)
  return [
    {
      code: 'other-sheets',
      message: `Only ${quoted(sheet.name)} was read. The file also holds ${listed(shown.map(quoted), others.length)}.`,
      remedies: shown.map((name) => ({ label: `Read ${quoted(name)}`, change: { sheet: name } }))
    }
  ]
}
