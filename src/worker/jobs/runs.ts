// Jobs that follow up a scoring run.
import { MarginError } from '#core/errors'
import { findNamed, without } from '#core/named'
import { quoted } from '#core/phrases'
import { fileSource } from '#files/read/bytes/file-source'
import { readTable } from '#files/read/read-table'
import { openRecords } from '#files/read/records'
import type { StoredRun } from '#library/runs'
import { joinOutcomes } from '#operations/predict/outcomes'
import type { JobContext } from '../context'
import type { Jobs } from '../job-types'
import { askMain } from '../main-link'
import { exactCsv, runSource, storeRunRows } from '../stored-run'

interface RunCells {
  names: string[]
  rows: string[][]
  target: string
  /** The index of the target's column. It is the next free index if the rows have no such column yet. */
  targetIndex: number
}

async function cellsOfRun(context: JobContext, run: StoredRun): Promise<RunCells> {
  const records = await openRecords(runSource(context, run), run.reading.options, context.work)
  const batches: string[][][] = []
  for await (const { rows } of records.batches()) batches.push(rows)
  const target = context.library.models.get(run.modelId).fittedTarget.name
  const { names } = records
  const index = names.indexOf(findNamed(run.reading.mapping, target)?.column ?? target)
  return { names, rows: batches.flat(), target, targetIndex: index < 0 ? names.length : index }
}

export const runJobs = {
  'runs.addOutcomes': async ({ runId, file }, context) => {
    const { work } = context
    const run = context.library.runs.get(runId)
    const { names, rows, target, targetIndex } = await cellsOfRun(context, run)
    const { path, name } = await context.file(file)
    const { table: outcomes } = await readTable(fileSource(path, name), {}, work)
    const { table: scored } = await readTable(runSource(context, run), run.reading.options, work)
    const { key, cells } = await joinOutcomes(scored, { ...outcomes, name }, target, work)
    const matchedRows = cells.filter((cell) => cell !== '').length
    if (matchedRows === 0)
      throw new MarginError('no-outcomes', `${quoted(name)} has no outcome for any of the scored rows.`)

    // Outcomes may arrive in parts, so a row that this file lacks keeps any that it has.
    rows.forEach((row, at) => (row[targetIndex] = cells[at] || (row[targetIndex] ?? '')))
    const column = names[targetIndex] ?? target
    const stored = await storeRunRows(exactCsv([names.toSpliced(targetIndex, 1, column), ...rows]))
    const { options, mapping } = run.reading
    // The outcomes are now in Margin's own notation, whatever the scored file had.
    const columns = [...without(options.columns ?? [], [column]), { name: column, decimalMark: '.' as const }]
    const reading = {
      options: { ...options, columns },
      mapping: [...without(mapping, [target]), { name: target, column }]
    }
    await askMain('setRunOutcomes', runId, name, { ...stored, rowCount: run.rowCount, reading })
    return { key, matchedRows }
  },

  'internal.runAsText': async ({ runId }: { runId: number }, context: JobContext) => {
    const run = context.library.runs.get(runId)
    const { names, rows, targetIndex } = await cellsOfRun(context, run)
    const modelNames = new Map(run.reading.mapping.map(({ name, column }) => [column, name]))
    const header = names.map((name) => modelNames.get(name) ?? name)
    return exactCsv([header, ...rows.filter((row) => row[targetIndex])])
  }
} satisfies Jobs
