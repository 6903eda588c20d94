import { text } from 'node:stream/consumers'
import type { CheckedInput } from '#contract/index'
import type { FormField, Pairing, PredictedRow, PredictionResult, Scored } from '#contract/predict'
import { MarginError } from '#core/errors'
import { formatValue } from '#core/predict/notes'
import type { Feature } from '#core/features/preparation'
import { formatCount, listed } from '#core/phrases'
import { csvText } from '#files/write/csv'
import { writeRows } from '#files/write/write-rows'
import type { HeldRows } from '#operations/predict/held-rows'
import { missingColumns } from '#operations/predict/input'
import { listedColumns } from '#operations/predict/listing'
import { outputRows } from '#operations/predict/output'
import { Scoring } from '#operations/predict/scoring'
import { scoreTypedRow } from '#operations/predict/typed-row'
import type { JobContext } from '../context'
import type { Jobs } from '../job-types'
import { heldRows, listedRows, type OpenedRows, openRows } from '../scored-rows'
import { storedEvaluation } from '../stored-evaluations'

const MOST_COPIED_CELLS = 2_000_000

function pairings({ model, input }: OpenedRows): Pairing[] {
  const missing = new Map(missingColumns(model, input).map(({ name, likely }) => [name, likely]))
  const matches = [...input.features, input.target]
  return [...model.preparation.features, model.fittedTarget].map(({ name }, index) => {
    const match = matches[index]
    const column = typeof match === 'number' ? input.records.names[match] : null
    return {
      name,
      column,
      isTarget: index === input.features.length,
      missing: missing.has(name),
      likely: missing.get(name) ?? null
    }
  })
}

async function resultOf(context: JobContext, request: Scored, opened: OpenedRows): Promise<PredictionResult> {
  const { held, columns } = await heldRows(context, request, opened)
  const { predictions } = held
  const predicted =
    predictions.task === 'classify' ? predictions.classes.map((name) => ({ name, rows: 0 })) : []
  if (predictions.task === 'classify') for (const label of predictions.labels) predicted[label].rows++
  const result = {
    ...held.scoring.summary(),
    predicted,
    heldRows: held.rowCount,
    columns: columns.map(({ label, numeric, role }) => ({ label, numeric, role }))
  }
  const { modelId, rows } = request.scoring
  if (rows.from === 'file') return result
  // A dataset's reading is the Data tab's business, and the model's own scores know about groups and tuning.
  if (rows.from === 'dataset') return { ...result, warnings: [] }
  const scores = await storedEvaluation(context, modelId, rows.from)
  return { ...result, warnings: [], target: scores && { scores, knownRows: scores.rows } }
}

function predictedRow(held: HeldRows, position: number): PredictedRow {
  const answers = listedColumns(held)
    .filter(({ role }) => ['prediction', 'score', 'probability'].includes(role))
    .map(({ cell, ...column }) => ({ ...column, cell: cell(position) }))
  return { answers, note: held.note(position).text, record: held.record(position) }
}

function formField(feature: Feature): FormField {
  const { name } = feature
  if (feature.type === 'category') {
    const shares = feature.shares.slice(0, feature.levels.length)
    const levels = [...feature.levels.filter((level) => level !== null), ...feature.pooled]
    return {
      name,
      levels,
      typical: feature.levels[shares.indexOf(Math.max(...shares))] ?? '',
      hint: listed(levels.slice(0, 4), levels.length)
    }
  }
  const typical =
    feature.type === 'date'
      ? formatValue(feature, feature.median)
      : String(Number(feature.median.toPrecision(10)))
  // A field's 1.234 is read by the training file's decimal mark.
  const written = feature.decimalMark === ',' ? typical.replace('.', ',') : typical
  return {
    name,
    levels: null,
    typical: written,
    hint: `${formatValue(feature, feature.deciles[0])} to ${formatValue(feature, feature.deciles[10])}`
  }
}

export const predictJobs = {
  'predict.score': async (request, context) => {
    const opened = await openRows(context, request.scoring)
    const paired = pairings(opened)
    const result = paired.some(({ missing }) => missing) ? null : await resultOf(context, request, opened)
    return { inputColumns: opened.input.records.names, pairings: paired, result }
  },

  'predict.count': async (request, context) => (await listedRows(context, request)).positions.length,

  'predict.page': async ({ offset, count, firstColumn, columnCount, ...request }, context) => {
    const { held, columns, positions } = await listedRows(context, request)
    const shown = columns.slice(firstColumn, firstColumn + columnCount)
    return Array.from(positions.subarray(offset, offset + count), (position) => ({
      row: held.scoring.unseen?.rows[position] ?? position,
      cells: shown.map(({ cell }) => cell(position))
    }))
  },

  'predict.row': async ({ row, ...request }, context) => {
    const { held } = await heldRows(context, request)
    const position = held.scoring.unseen?.rows.indexOf(row) ?? row
    if (position < 0 || position >= held.rowCount)
      throw new MarginError('not-found', `Row ${formatCount(row + 1)} is not among these rows.`)
    return predictedRow(held, position)
  },

  'predict.copy': async ({ decimalMark, ...request }, context) => {
    const { held, columns, positions } = await listedRows(context, request)
    if (positions.length * columns.length > MOST_COPIED_CELLS) {
      throw new MarginError(
        'too-large',
        `These are more than the ${formatCount(MOST_COPIED_CELLS)} cells that Margin copies at once. Filter the rows, or export them.`
      )
    }
    const rows = outputRows(held.scoring, held.batches(positions, context.work), false)
    return text(csvText(rows, { separator: '\t', decimalMark, lineEnd: '\n', byteOrderMark: false }))
  },

  'internal.writePredictions': async (
    { path, format, view, ...request }: CheckedInput<'predict.export'> & { path: string },
    context: JobContext
  ) => {
    const { rows } = request.scoring
    const inputs = rows.from === 'file' ? [(await context.file(rows.file)).path] : []
    if (view) {
      const { held, positions } = await listedRows(context, { ...request, view })
      return writeRows(
        path,
        format,
        outputRows(held.scoring, held.batches(positions, context.work), format === 'csv'),
        { inputs }
      )
    }
    const { model, input, unseen } = await openRows(context, request.scoring)
    const scoring = new Scoring(model, input, unseen)
    return writeRows(path, format, outputRows(scoring, scoring.batches(context.work), format === 'csv'), {
      inputs
    })
  },

  'predict.form': async ({ modelId }, context) =>
    (await context.model(modelId)).preparation.features.map(formField),

  'predict.typed': async ({ modelId, cells }, context) =>
    predictedRow(await scoreTypedRow(await context.model(modelId), cells, context.work), 0)
} satisfies Jobs
