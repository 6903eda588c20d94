// The rows that the window asks to have scored: opening them, and keeping the result for its table.
import type { Listed, RowsToScore, Scored } from '#contract/predict'
import { MarginError } from '#core/errors'
import { type Evaluation, measure, type TestSet } from '#core/evaluate/evaluation'
import { partOf } from '#core/evaluate/segments'
import { quoted } from '#core/phrases'
import type { Model } from '#core/pipeline/model'
import { allRows } from '#core/table/table'
import { hasWeight } from '#core/tasks/test-predictions'
import { fileSource } from '#files/read/bytes/source'
import { CachedRows, type Listing } from '#operations/predict/cached-rows'
import { heldOutRows, type HeldOutRows } from '#operations/predict/held-out-rows'
import { type Input, type InputRequest, openInput } from '#operations/predict/input'
import { type CellColumn, columnsOf, listedColumns, listPositions } from '#operations/predict/listing'
import { Scoring } from '#operations/predict/scoring'
import { flatters } from '#presentation/evaluation'
import type { JobContext } from './context'
import { cacheKey } from './protocol'
import { storedEvaluation, storedEvaluator } from './stored-evaluations'
import { storedFile } from './stored-file'

export interface OpenedRows {
  model: Model
  input: Input
  heldOut: HeldOutRows | null
}

export interface Cached {
  cached: CachedRows
  columns: CellColumn[]
}

type Rows = Omit<InputRequest, 'mapping'> & { heldOut?: HeldOutRows }

/** From the dataset's own bytes, so that its cells pass through as typed and take the model's types. */
function datasetRows({ library }: JobContext, versionId: number): Rows {
  const { source, options, rows } = storedFile(library, versionId)
  // The rows must be those that the import kept.
  return { source, rows, options: { keepLongRows: false, ...options } }
}

async function ownRows(context: JobContext, modelId: number, source: TestSet): Promise<Rows> {
  const { versionId } = context.library.models.get(modelId)
  const evaluator = await storedEvaluator(context, modelId, { foldsAsked: true })
  const outOfFold = source === 'crossValidation' ? await evaluator.outOfFold() : null
  const tested = await evaluator.tested(source)
  if (!tested || versionId === null) {
    const cause =
      source === 'holdout'
        ? 'This model held out no rows.'
        : (outOfFold?.failures[0] ?? 'This model was not cross-validated.')
    throw new MarginError('no-unseen-rows', `${cause} Change Validation in the Fit tab, and fit again.`)
  }
  const heldOut = heldOutRows(tested, outOfFold?.folds ?? null)
  const all = datasetRows(context, versionId)
  return { ...all, heldOut, rows: heldOut.rows.map((row) => all.rows?.[row] ?? row) }
}

async function rowsOf(context: JobContext, modelId: number, rows: RowsToScore): Promise<Rows> {
  if (rows.from === 'dataset') return datasetRows(context, rows.versionId)
  if (rows.from !== 'file') return ownRows(context, modelId, rows.from)
  const { path, name } = await context.file(rows.file)
  const source = fileSource(path, name)
  if (rows.stamp !== undefined && rows.stamp !== source.stamp)
    throw new MarginError('file-changed', `${quoted(name)} has changed since it was scored. Choose it again.`)
  return { source, options: rows.options }
}

export async function openRows(
  context: JobContext,
  { modelId, rows, mapping, remembered }: Scored['scoring']
): Promise<OpenedRows> {
  const model = await context.model(modelId)
  const { heldOut = null, ...request } = await rowsOf(context, modelId, rows)
  return { model, heldOut, input: await openInput(model, { ...request, mapping, remembered }, context.work) }
}

export function cachedRows(
  context: JobContext,
  { resultKey, scoring }: Scored,
  opened?: OpenedRows
): Promise<Cached> {
  const load = async (): Promise<Cached> => {
    const { model, input, heldOut } = opened ?? (await openRows(context, scoring))
    const cached = await CachedRows.of(new Scoring(model, input, heldOut, scoring.reasons), context.work)
    return { cached, columns: listedColumns(cached) }
  }
  return context.cache.get(cacheKey.result(resultKey), load, ({ cached }) => cached.bytes)
}

export async function listedRows(context: JobContext, request: Listed): Promise<Cached & Listing> {
  const { cached, columns } = await cachedRows(context, request)
  const list = (): Promise<Listing> => listPositions(cached, columns, request.view, context.work)
  const key = `listing ${request.resultKey} ${JSON.stringify(request.view)}`
  const listing = await context.cache.get(key, list, () => 8 * cached.rowCount + (1 << 20))
  return { ...listing, cached, columns: columnsOf(listing, columns) }
}

/** The scores of some of the rows. The model's own rows are judged as its evaluation judges them all. */
export async function scoresAmong(
  context: JobContext,
  { modelId, rows: { from } }: Scored['scoring'],
  { cached: { scoring }, positions }: Cached & Listing
): Promise<Evaluation | null> {
  const listed = new Set(positions.map((position) => scoring.heldOut?.rows[position] ?? position))
  if (from === 'file' || from === 'dataset')
    return scoring.evaluationAmong((position) => listed.has(position))
  const evaluator = await storedEvaluator(context, modelId)
  const all = await storedEvaluation(context, modelId, from)
  const tested = await evaluator.tested(from)
  if (!all || !tested) return null
  const places = allRows(tested.rows.length).filter((at) => listed.has(tested.rows[at]))
  const part = partOf(tested, await evaluator.dependence(from, tested), places)
  if (!hasWeight(part.tested)) return null
  const { estimate, beforeRefit, notes } = all
  return {
    ...measure(part.tested, all.goal, part.dependence),
    estimate,
    beforeRefit,
    notes: notes.filter(flatters)
  }
}
