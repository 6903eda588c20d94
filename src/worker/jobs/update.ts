import type { CheckedInput } from '#contract/index'
import { MarginError } from '#core/errors'
import { withFormulas } from '#core/formulas/compute'
import { quoted } from '#core/phrases'
import { type Formula, type Table, tableFormulas } from '#core/table/table'
import { headOf, takeRows } from '#core/table/take-rows'
import { appendRows } from '#core/update/append'
import { changesBetween, newRows } from '#core/update/changes'
import { sharedColumns } from '#core/update/match-rows'
import { stage } from '#core/work'
import { fileSource, type Source } from '#files/read/bytes/source'
import { excessOf, tooLarge } from '#files/read/bytes/limits'
import { readAsBefore, type ReadAsBefore } from '#operations/read-as-before'
import { recipeFor } from '#operations/recipe'
import type { JobContext } from '../context'
import type { Jobs } from '../job-types'
import { joinedFile } from '../joined-file'
import { askMain } from '../main-link'
import { storeVersion } from '../store-dataset'
import { storeFile } from '../stored-file'

interface Arrival extends ReadAsBefore {
  source: Source
  before: Table
  formulas: Formula[]
  /** The files that the dataset's rows have come from. */
  fileNames: string[]
}

async function arrival(
  { datasetId, file, options }: CheckedInput<'update.preview'>,
  context: JobContext
): Promise<Arrival> {
  const { datasets } = context.library
  const { versionId } = datasets.get(datasetId)
  const [{ reading }, before] = [datasets.version(versionId), await context.table(versionId)]
  const { path, name } = await context.file(file)
  const source = fileSource(path, name)
  const earlier = {
    options: reading.joined?.options ?? reading.options,
    columns: before.columns.filter(({ computed }) => !computed)
  }
  const read = await readAsBefore(source, earlier, options, stage(context.work, 0, 0.7))
  return {
    ...read,
    source,
    before,
    formulas: tableFormulas(before.columns),
    fileNames: reading.joined?.fileNames ?? [reading.fileName]
  }
}

function checkAdding({ before, table, source }: Arrival, rows: number): void {
  if (sharedColumns(before, table).length === 0)
    throw new MarginError('other-columns', `${quoted(source.name)} has none of the dataset’s columns.`)
  if (rows === 0)
    throw new MarginError('no-rows', `The dataset has every row of ${quoted(source.name)} already.`)
  const excess = excessOf(before.rowCount + rows, before.columns.length)
  if (excess) throw tooLarge(source.name, `would give the dataset ${excess}`, 'Replace the rows instead')
}

function withAddedRows(found: Arrival): Table {
  const rows = newRows(found.before, found.table)
  checkAdding(found, rows.length)
  return appendRows(found.before, takeRows(found.table, rows))
}

function refusalOf(attempt: () => unknown): string | null {
  try {
    attempt()
    return null
  } catch (error) {
    if (error instanceof MarginError) return error.message
    throw error
  }
}

export const updateJobs = {
  'update.preview': async (request, context) => {
    const found = await arrival(request, context)
    context.work.report({ message: 'Looking for changes', fraction: null })
    const changes = changesBetween(found.before, found.table)
    await context.work.checkpoint()
    const obstacles = {
      add: refusalOf(() => checkAdding(found, changes.rows.after - (changes.rows.same ?? 0))),
      replace: refusalOf(() => withFormulas(headOf(found.table, 1000), found.formulas))
    }
    return { ...changes, obstacles, renames: found.options.renames ?? [], warnings: found.warnings }
  },

  'update.apply': async ({ mode, ...request }, context) => {
    const found = await arrival(request, context)
    const own = mode === 'add' ? withAddedRows(found) : found.table
    const table = withFormulas(own, found.formulas)
    const { detected, warnings, fileNames } = found
    const fileName = found.source.name
    const { source, options } =
      mode === 'add' ? await joinedFile(fileName, own, stage(context.work, 0.7, 0.9)) : found
    const reading =
      mode === 'add'
        ? {
            ...{ fileName, options, warnings: [] },
            detected: { ...detected, encoding: options.encoding ?? null },
            joined: { fileNames: [...fileNames, fileName], options: found.options }
          }
        : { fileName, options, detected, warnings }
    const origin = {
      fileBlob: await storeFile(source),
      fileBytes: source.size,
      fileRowCount: table.rowCount,
      subsetBlob: null
    }
    return storeVersion(context, { datasetId: request.datasetId }, table, origin, reading)
  },

  'update.revert': ({ versionId }, context) => {
    const version = context.library.datasets.version(versionId)
    return askMain('addVersion', { datasetId: version.datasetId }, version)
  },

  'update.recipe': async ({ modelId, versionId }, context) => {
    const { datasets } = context.library
    const [model, table] = [await context.model(modelId), await context.table(versionId)]
    const own = tableFormulas(table.columns)
    const formulas = (model.data.formulas ?? [])
      .map((formula) => ({ formula, before: own.find(({ name }) => name === formula.name) ?? null }))
      .filter(({ formula, before }) => before?.text !== formula.text)
    return {
      settings: recipeFor(model, table, datasets.get(datasets.version(versionId).datasetId).name),
      formulas
    }
  }
} satisfies Jobs
