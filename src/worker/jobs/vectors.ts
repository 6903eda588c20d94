import type { CheckedInput } from '#contract/index'
import { MarginError } from '#core/errors'
import { explain } from '#core/explain/explain'
import { unusualRows } from '#core/explain/unusual'
import { scoreVectors } from '#core/explain/vector-scores'
import { tellingWords } from '#core/explain/words'
import { matrixBytes } from '#core/numeric/matrix'
import { cellAt, columnNamed } from '#core/table/table'
import { valueAt } from '#core/view/slice'
import { writeRows } from '#files/write/write-rows'
import {
  exportedVectors,
  listVectors,
  unusualTable,
  vectorCells,
  vectorTable,
  type VectorTable
} from '#presentation/vector-table'
import type { JobContext } from '../context'
import type { Jobs } from '../job-types'
import { fittedModel, rowsAreCurrent } from '../stored-evaluations'
import { findsOutliers } from '#core/tasks/by-task'

const LISTED_WORDS = 20

async function vectorsOf(
  context: JobContext,
  { modelId, pair }: Pick<CheckedInput<'vectors.list'>, 'modelId' | 'pair'>
): Promise<VectorTable> {
  const fitted = await fittedModel(context, modelId)
  if (findsOutliers(fitted.model.fittedTarget)) {
    const list = async (): Promise<VectorTable> =>
      unusualTable(fitted, await unusualRows(fitted.model, fitted.table, context.work))
    return context.cache.get(
      `unusual ${modelId}`,
      list,
      ({ rows, model }) => 300 * rows.length + matrixBytes(model.svm.vectors)
    )
  }
  const vectorScores = await context.cache.get(
    `vectorScores ${modelId}`,
    () => scoreVectors(fitted.model, context.work),
    ({ scores }) => 20 * scores.length
  )
  // The estimate counts the model, which this keeps alive.
  const bytesOf = ({ rows, model }: VectorTable): number => 64 * rows.length + matrixBytes(model.svm.vectors)
  return context.cache.get(
    `vectors ${modelId} ${JSON.stringify(pair)}`,
    () => vectorTable(fitted, vectorScores, pair),
    bytesOf
  )
}

const linesOf = ({ rows }: VectorTable, lines: Int32Array): Int32Array =>
  lines.filter((line) => line >= 0 && line < rows.length)

export const vectorJobs = {
  'vectors.list': async (input, context) => listVectors(await vectorsOf(context, input), input, context.work),

  'vectors.page': async (input, context) => {
    const { lines, firstColumn, columnCount } = input
    const vectors = await vectorsOf(context, input)
    return Array.from(linesOf(vectors, lines), (line) => ({
      row: vectors.rows[line],
      cells: vectorCells(vectors, line, firstColumn, firstColumn + columnCount)
    }))
  },

  'internal.writeVectors': async (input: CheckedInput<'vectors.export'> & { path: string }, context) => {
    const vectors = await vectorsOf(context, input)
    await writeRows(
      input.path,
      input.format,
      exportedVectors(vectors, linesOf(vectors, input.lines), context.work)
    )
  },

  'explain.words': async ({ modelId }, context) => tellingWords(await context.model(modelId), LISTED_WORDS),

  'explain.row': async ({ modelId, row }, context) => {
    const { model, table } = await fittedModel(context, modelId)
    if (!rowsAreCurrent(context, modelId) || row >= table.rowCount) {
      throw new MarginError(
        'other-rows',
        'The dataset has been updated or read another way since this model was fitted, so its rows differ. Fit again to explain this one.'
      )
    }
    const { trainingRows, holdoutRows } = model.data
    return {
      row,
      record: model.preparation.features.map(({ name }) => valueAt(columnNamed(table, name), row)),
      actual: model.settings.target ? cellAt(columnNamed(table, model.settings.target), row) : null,
      use: trainingRows.includes(row) ? 'training' : holdoutRows.includes(row) ? 'held out' : 'not used'
    }
  },

  'explain.record': async ({ modelId, record, pair }, context) => {
    const { versionId } = context.library.models.get(modelId)
    const table = versionId === null ? undefined : (await fittedModel(context, modelId)).table
    return explain(await context.model(modelId), record, { table, pair })
  }
} satisfies Jobs
