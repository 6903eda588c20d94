// Jobs that list and export a model's support vectors, and explain single predictions.
import type { CheckedInput } from '#contract/index'
import type { ModelRow } from '#contract/vectors'
import { MarginError } from '#core/errors'
import { explain } from '#core/explain/explain'
import { unusualRows } from '#core/explain/unusual'
import { scoreVectors } from '#core/explain/vector-scores'
import { strongestWords } from '#core/explain/words'
import { supportVectorBytes } from '#core/pipeline/model'
import type { Model } from '#core/pipeline/model'
import { cellAt, columnNamed } from '#core/table/table'
import { findsOutliers } from '#core/tasks/by-task'
import { featureValueAt } from '#core/view/slice'
import { writeRows } from '#files/write/write-rows'
import { exportedVectors, listVectors, vectorCells } from '#presentation/vector-listing'
import { unusualTable, vectorTable, type VectorTable } from '#presentation/vector-table'
import type { JobContext } from '../context'
import type { Jobs } from '../job-types'
import { hasTrainingData, loadModelAndTable, rowsAreCurrent } from '../stored-model'

const LISTED_WORDS = 20

// Estimated sizes in bytes, for the cache's memory limit.
const VECTOR_LINE_BYTES = 64
const UNUSUAL_LINE_BYTES = 300
const SCORE_BYTES = 20

/** Includes the model's support vectors, because the table holds a reference to the model. */
function estimateBytes({ rows, model }: VectorTable, lineBytes: number): number {
  return lineBytes * rows.length + supportVectorBytes(model)
}

async function loadVectorTable(
  context: JobContext,
  { modelId, pair }: Pick<CheckedInput<'vectors.list'>, 'modelId' | 'pair'>
): Promise<VectorTable> {
  const { cache, work } = context
  const fitted = await loadModelAndTable(context, modelId)
  const { model, table } = fitted
  if (findsOutliers(model.fittedTarget)) {
    return cache.get(
      `unusual ${modelId}`,
      async () => unusualTable(fitted, await unusualRows(model, table, work)),
      (vectors) => estimateBytes(vectors, UNUSUAL_LINE_BYTES)
    )
  }
  const vectorScores = await cache.get(
    `vectorScores ${modelId}`,
    () => scoreVectors(model, work),
    ({ scores }) => SCORE_BYTES * scores.length
  )
  return cache.get(
    `vectors ${modelId} ${JSON.stringify(pair)}`,
    () => vectorTable(fitted, vectorScores, pair),
    (vectors) => estimateBytes(vectors, VECTOR_LINE_BYTES)
  )
}

/** Drops any line that the window asks for and the table lacks. */
function existingLines({ rows }: VectorTable, lines: Int32Array): Int32Array {
  return lines.filter((line) => line >= 0 && line < rows.length)
}

function useOfRow({ data }: Model, row: number): ModelRow['use'] {
  if (data.trainingRows.includes(row)) return 'training'
  return data.holdoutRows.includes(row) ? 'held out' : 'not used'
}

export const vectorJobs = {
  'vectors.list': async (input, context) =>
    listVectors(await loadVectorTable(context, input), input, context.work),

  'vectors.page': async (input, context) => {
    const { lines, firstColumn, columnCount } = input
    const vectors = await loadVectorTable(context, input)
    return Array.from(existingLines(vectors, lines), (line) => ({
      row: vectors.rows[line],
      cells: vectorCells(vectors, line, firstColumn, firstColumn + columnCount)
    }))
  },

  'internal.writeVectors': async (input: CheckedInput<'vectors.export'> & { path: string }, context) => {
    const vectors = await loadVectorTable(context, input)
    await writeRows(
      input.path,
      input.format,
      exportedVectors(vectors, existingLines(vectors, input.lines), context.work)
    )
  },

  'explain.words': async ({ modelId }, context) => strongestWords(await context.model(modelId), LISTED_WORDS),

  'explain.row': async ({ modelId, row }, context) => {
    const { model, table } = await loadModelAndTable(context, modelId)
    if (!rowsAreCurrent(context, modelId) || row >= table.rowCount) {
      throw new MarginError(
        'other-rows',
        'The dataset has been updated or read another way since this model was fitted, so its rows differ. Fit again to explain this one.'
      )
    }
    return {
      row,
      record: model.preparation.features.map(({ name }) => featureValueAt(columnNamed(table, name), row)),
      actual: model.settings.target ? cellAt(columnNamed(table, model.settings.target), row) : null,
      use: useOfRow(model, row)
    }
  },

  'explain.record': async ({ modelId, record, pair }, context) => {
    const fitted = hasTrainingData(context, modelId) ? await loadModelAndTable(context, modelId) : null
    return explain(await context.model(modelId), record, { table: fitted?.table, pair })
  }
} satisfies Jobs
