// Jobs for the Predict tab: scoring rows, listing and exporting the predictions, and predicting one typed row.
import { text } from 'node:stream/consumers'
import type { CheckedInput } from '#contract/index'
import type { PredictedRow, PredictionResult, ScoringRequest } from '#contract/predict'
import { MarginError } from '#core/errors'
import { sourceColumns } from '#core/features/preparation'
import { formatCount } from '#core/phrases'
import { isFiltered } from '#core/predict/listing'
import { hasClasses } from '#core/tasks/by-task'
import { csvText } from '#files/write/csv'
import { writeRows } from '#files/write/write-rows'
import type { CachedRows } from '#operations/predict/cached-rows'
import { pairingsOf } from '#operations/predict/input'
import { listedCells, listedColumns } from '#operations/predict/listed-columns'
import { type OutputBatch, outputNames, outputRows, storageByFormat } from '#operations/predict/output'
import { Scoring } from '#operations/predict/scoring'
import { topRows } from '#operations/predict/top-rows'
import { scoreTypedRow } from '#operations/predict/typed-row'
import { formField } from '#presentation/form-fields'
import type { JobContext } from '../context'
import type { Jobs } from '../job-types'
import { type OpenedRows, openRows } from '../rows-to-score'
import { cachedRows, evaluateListedRows, listedRows } from '../scored-rows'
import { evaluationOnTestSet } from '../stored-evaluations'
import { keepRun, markRunUsed } from '../stored-run'

const MAX_COPIED_CELLS = 2_000_000
const answerRoles = ['prediction', 'score', 'probability', 'range']

function countPredictedClasses(cached: CachedRows): PredictionResult['predicted'] {
  const { predictions } = cached
  if (!hasClasses(predictions)) return []
  const counts = predictions.classes.map((name) => ({ name, rows: 0 }))
  for (const [position, label] of predictions.labels.entries()) {
    if (cached.isScored(position)) counts[label].rows++
  }
  return counts
}

async function scoreRows(
  context: JobContext,
  request: ScoringRequest,
  opened: OpenedRows
): Promise<PredictionResult> {
  const { cached, columns } = await cachedRows(context, request, opened)
  const result = {
    ...cached.scoring.summary(),
    steps: opened.steps,
    predicted: countPredictedClasses(cached),
    cachedRows: cached.rowCount,
    columns: columns.map(({ label, numeric, role }) => ({ label, numeric, role }))
  }
  const { modelId, rows } = request.scoring
  await keepRun(context, request.scoring, cached)
  if (rows.from === 'file') return { ...result, stamp: cached.scoring.input.source.stamp }
  // The warnings about how a dataset or a run was read have been shown before.
  if (rows.from === 'dataset' || rows.from === 'run') return { ...result, warnings: [] }
  // For holdout or out-of-fold rows, use the model's stored evaluation, which accounts for groups and tuning.
  const evaluation = await evaluationOnTestSet(context, modelId, rows.from)
  const target = evaluation && {
    evaluation,
    knownRows: evaluation.rows,
    evaluatedRows: evaluation.rows,
    trainingOverlap: null,
    unknownLabels: []
  }
  return { ...result, warnings: [], target }
}

function predictedRow(cached: CachedRows, position: number): PredictedRow {
  const answers = listedColumns(cached)
    .filter(({ role }) => answerRoles.includes(role))
    .map(({ cell, ...column }) => ({ ...column, cell: cell(position) }))
  const isScored = cached.isScored(position)
  return { answers, isScored, note: cached.note(position).text, record: cached.record(position) }
}

export const predictJobs = {
  'predict.score': async (request, context) => {
    const opened = await openRows(context, request.scoring)
    const pairings = pairingsOf(opened.model, opened.input)
    const result = pairings.some(({ missing }) => missing) ? null : await scoreRows(context, request, opened)
    return { inputColumns: opened.input.records.names, pairings, result }
  },

  'predict.count': async (request, context) => {
    const listing = await listedRows(context, request)
    const rows = listing.positions.length
    const listsAllRows = rows >= listing.cached.rowCount
    return { rows, scores: listsAllRows ? null : await evaluateListedRows(context, request.scoring, listing) }
  },

  'predict.page': async ({ offset, count, firstColumn, columnCount, ...request }, context) => {
    const listing = await listedRows(context, request)
    const { cached, columns, ranked } = listing
    const positions = listing.positions.subarray(offset, offset + count)
    const span: [number, number] = [firstColumn, firstColumn + columnCount]
    const rows = await listedCells(cached, { positions, ranked }, { columns, span }, context.work)
    return rows.map((cells, at) => ({
      row: cached.scoring.input.rows?.[positions[at]] ?? positions[at],
      cells
    }))
  },

  'predict.row': async ({ row, ...request }, context) => {
    const { cached } = await cachedRows(context, request)
    const position = cached.scoring.input.rows?.indexOf(row) ?? row
    if (position < 0 || position >= cached.rowCount)
      throw new MarginError('not-found', `Row ${formatCount(row + 1)} is not among these rows.`)
    return predictedRow(cached, position)
  },

  'predict.columns': async ({ view, ...request }, context) => {
    const { cached } = await cachedRows(context, request)
    return outputNames(cached.scoring, cached.predictions, view.top !== null)
  },

  'internal.copyPredictions': async (
    { decimalMark, columns: chosen, ...request }: CheckedInput<'predict.copy'> & { decimalMark: '.' | ',' },
    context: JobContext
  ) => {
    const listing = await listedRows(context, request)
    const { cached, columns, positions } = listing
    if (positions.length * (chosen ?? columns).length > MAX_COPIED_CELLS) {
      throw new MarginError(
        'too-large',
        `These are more than the ${formatCount(MAX_COPIED_CELLS)} cells that Margin copies at once. Filter the rows, or export them.`
      )
    }
    await markRunUsed(context, request.scoring, cached.scoring)
    const batches = cached.batches(listing, context.work)
    const rows = await outputRows(
      cached.scoring,
      batches,
      { storage: 'numbers', columns: chosen },
      context.work
    )
    return text(csvText(rows, { separator: '\t', decimalMark, lineEnd: '\n', byteOrderMark: false }))
  },

  'internal.writePredictions': async (
    { path, format, view, columns, ...request }: CheckedInput<'predict.export'> & { path: string },
    context: JobContext
  ) => {
    const { rows } = request.scoring
    const inputs = rows.from === 'file' ? [(await context.file(rows.file)).path] : []
    async function write(scoring: Scoring, batches: AsyncIterable<OutputBatch>): Promise<void> {
      const choices = { storage: storageByFormat[format], columns }
      await writeRows(path, format, await outputRows(scoring, batches, choices, context.work), { inputs })
      await markRunUsed(context, request.scoring, scoring)
    }
    // A sorted or filtered view is written from the cached rows. Otherwise the input is scored again, with no row
    // limit.
    if (view && (view.sort || isFiltered(view))) {
      const listing = await listedRows(context, { ...request, view })
      return write(listing.cached.scoring, listing.cached.batches(listing, context.work))
    }
    const { model, input, heldOut } = await openRows(context, request.scoring)
    const scoring = new Scoring(model, input, heldOut, request.scoring.reasons)
    const batches = view?.top ? topRows(scoring, view.top, context.work) : scoring.batches(context.work)
    return write(scoring, batches)
  },

  'predict.form': async ({ modelId }, context) => {
    const { preparation } = await context.model(modelId)
    return sourceColumns(preparation).map(formField)
  },

  'predict.typed': async ({ modelId, cells }, context) => {
    const scored = await scoreTypedRow(await context.model(modelId), cells, context.work)
    return predictedRow(scored, 0)
  }
} satisfies Jobs
