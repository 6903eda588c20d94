// The rows that the window asks to have scored: opening them, and keeping the result for its table.
import type { Listed, RowsToScore, Scored } from '#contract/predict'
import { MarginError } from '#core/errors'
import type { TestSet } from '#core/evaluate/evaluation'
import type { Model } from '#core/pipeline/model'
import { fileSource } from '#files/read/bytes/source'
import { HeldRows } from '#operations/predict/held-rows'
import { type Input, type InputRequest, openInput } from '#operations/predict/input'
import { type CellColumn, listedColumns, listPositions } from '#operations/predict/listing'
import { Scoring } from '#operations/predict/scoring'
import { unseenRows, type UnseenRows } from '#operations/predict/unseen-rows'
import { cacheKey } from './protocol'
import { type ScoringContext, storedEvaluator } from './stored-evaluations'
import { storedFile } from './stored-file'

export interface OpenedRows {
  model: Model
  input: Input
  unseen: UnseenRows | null
}

export interface Held {
  held: HeldRows
  columns: CellColumn[]
}

type Rows = Omit<InputRequest, 'mapping'> & { unseen?: UnseenRows }

/** From the dataset's own bytes, so that its cells pass through as typed and take the model's types. */
function datasetRows({ library }: ScoringContext, versionId: number): Rows {
  const { source, options, rows } = storedFile(library, versionId)
  // The rows must be those that the import kept.
  return { source, rows, options: { keepLongRows: false, ...options } }
}

async function ownRows(context: ScoringContext, modelId: number, source: TestSet): Promise<Rows> {
  const { versionId } = context.library.models.get(modelId)
  const evaluator = await storedEvaluator(context, modelId)
  const outOfFold = source === 'crossValidation' ? await evaluator.outOfFold() : null
  const tested = await evaluator.tested(source)
  if (!tested || versionId === null) {
    const cause =
      source === 'holdout'
        ? 'This model held out no rows.'
        : (outOfFold?.failures[0] ?? 'This model was not cross-validated.')
    throw new MarginError('no-unseen-rows', `${cause} Change Validation in the Fit tab, and fit again.`)
  }
  const unseen = unseenRows(tested, outOfFold?.folds ?? null)
  const all = datasetRows(context, versionId)
  return { ...all, unseen, rows: unseen.rows.map((row) => all.rows?.[row] ?? row) }
}

async function rowsOf(context: ScoringContext, modelId: number, rows: RowsToScore): Promise<Rows> {
  if (rows.from === 'dataset') return datasetRows(context, rows.versionId)
  if (rows.from !== 'file') return ownRows(context, modelId, rows.from)
  const { path, name } = await context.file(rows.file)
  return { source: fileSource(path, name), options: rows.options }
}

export async function openRows(
  context: ScoringContext,
  { modelId, rows, mapping }: Scored['scoring']
): Promise<OpenedRows> {
  const model = await context.model(modelId)
  const { unseen = null, ...request } = await rowsOf(context, modelId, rows)
  return { model, unseen, input: await openInput(model, { ...request, mapping }, context.work) }
}

export function heldRows(
  context: ScoringContext,
  { resultKey, scoring }: Scored,
  opened?: OpenedRows
): Promise<Held> {
  const load = async (): Promise<Held> => {
    const { model, input, unseen } = opened ?? (await openRows(context, scoring))
    const held = await HeldRows.of(new Scoring(model, input, unseen), context.work)
    return { held, columns: listedColumns(held) }
  }
  return context.cache.get(cacheKey.result(resultKey), load, ({ held }) => held.bytes)
}

export async function listedRows(
  context: ScoringContext,
  request: Listed
): Promise<Held & { positions: Int32Array }> {
  const { held, columns } = await heldRows(context, request)
  const list = (): Promise<Int32Array> => listPositions(held, columns, request.view, context.work)
  const key = `listing ${request.resultKey} ${JSON.stringify(request.view)}`
  return {
    held,
    columns,
    positions: await context.cache.get(key, list, ({ byteLength }) => byteLength + (1 << 20))
  }
}
