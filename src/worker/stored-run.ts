// Writes a scoring run's rows to the library, and opens them again.
import Papa from 'papaparse'
import type { ScoringRequest } from '#contract/predict'
import { allRows } from '#core/table/table'
import type { ReadOptions } from '#core/table/read-options'
import { bytesSource, type Source } from '#files/read/bytes/source'
import type { RunRows, StoredRun } from '#library/runs'
import type { CachedRows } from '#operations/predict/cached-rows'
import { pairingsOf } from '#operations/predict/input'
import type { JobContext } from './context'
import { askMain } from './main-link'
import { storedBytes, storeFile } from './stored-file'

/** A run keeps as many rows as an evaluation covers. */
const MAX_RUN_ROWS = 250_000

const layout: ReadOptions = {
  encoding: 'utf-8',
  separator: ',',
  quote: '"',
  skipLines: 0,
  header: true,
  keepNotes: true,
  keepTotals: true,
  keepEmptyRows: true,
  keepEmptyColumns: true
}

/** Writes the cells exactly as they are. Unlike an export, it does not guard them against a spreadsheet. */
export const exactCsv = (rows: string[][]): string => `${Papa.unparse(rows, { newline: '\n' })}\n`

export async function storeRunRows(csv: string): Promise<Pick<RunRows, 'fileBlob' | 'fileBytes'>> {
  const bytes = Buffer.from(csv)
  return { fileBlob: await storeFile(bytesSource('', bytes)), fileBytes: bytes.length }
}

export function runSource({ library }: JobContext, { name, fileBlob, fileBytes }: StoredRun): Source {
  return { name, size: fileBytes, stream: () => storedBytes(library, fileBlob) }
}

/** Identifies the rows that were scored. Returns null for a model's own test rows, and for an earlier run. */
function originOf({ rows }: ScoringRequest['scoring'], { input }: CachedRows['scoring']): string | null {
  if (rows.from === 'file') return JSON.stringify([input.source.name, input.source.stamp, rows.allRows])
  return rows.from === 'dataset' ? JSON.stringify([rows.versionId, rows.unlabelled]) : null
}

/** Keeps the scored rows as a run, unless that very run is in the library already. */
export async function keepRun(
  context: JobContext,
  request: ScoringRequest['scoring'],
  cached: CachedRows
): Promise<void> {
  const { model, input } = cached.scoring
  const origin = originOf(request, cached.scoring)
  if (origin === null) return
  const { names, choices } = input.records
  // A column is listed only if the user chose something for it, and so it has more than a name.
  const columns = names
    .map((_, column) => choices(column))
    .filter((chosen) => Object.values(chosen).filter(Boolean).length > 1)
  const mapping = pairingsOf(model, input).map(({ name, column }) => ({ name, column }))
  const reading = { options: { ...layout, columns }, mapping }
  const earlier = context.library.runs.find(request.modelId, origin)
  if (
    earlier &&
    (earlier.outcomesName !== null || JSON.stringify(earlier.reading) === JSON.stringify(reading))
  )
    return

  const positions = allRows(Math.min(MAX_RUN_ROWS, cached.rowCount)).filter((position) =>
    cached.isScored(position)
  )
  if (positions.length === 0) return
  const parts = [exactCsv([names])]
  for await (const rows of cached.cellBatches(positions, context.work)) parts.push(exactCsv(rows))
  const stored = await storeRunRows(parts.join(''))
  const { modelId } = request
  await askMain('addRun', {
    ...stored,
    modelId,
    name: input.source.name,
    origin,
    rowCount: positions.length,
    reading
  })
}

export async function markRunUsed(
  context: JobContext,
  request: ScoringRequest['scoring'],
  scoring: CachedRows['scoring']
): Promise<void> {
  const origin = originOf(request, scoring)
  const run = origin === null ? undefined : context.library.runs.find(request.modelId, origin)
  if (run) await askMain('markRunUsed', run.id)
}
