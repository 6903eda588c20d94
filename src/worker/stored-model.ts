// A model in the library, and the data that it was fitted on.
import { MarginError } from '#core/errors'
import { withCodesAsLevels } from '#core/features/codes'
import { withAddedFormulas } from '#core/formulas/compute'
import type { ModelWithTable } from '#core/view/scored-sample'
import type { Results } from '#library/results'
import type { JobContext } from './context'
import { haveSameRows } from './same-rows'

/** Tells whether the library has the model's training data. An imported model has none. */
export function hasTrainingData({ library }: JobContext, modelId: number): boolean {
  return library.models.get(modelId).versionId !== null
}

function trainingVersionId({ library }: JobContext, modelId: number): number {
  const { versionId, name } = library.models.get(modelId)
  if (versionId !== null) return versionId
  throw new MarginError('no-data', `“${name}” was imported without its data, so it has no rows to show.`)
}

/** Loads a model with the table that it was fitted on. */
export async function loadModelAndTable(context: JobContext, modelId: number): Promise<ModelWithTable> {
  const storedTable = await context.table(trainingVersionId(context, modelId))
  const model = await context.model(modelId)
  // A model that was evaluated again may have formulas that its version lacks.
  const table = withAddedFormulas(storedTable, model.data.formulas)
  return { table: withCodesAsLevels(table, model.settings), model }
}

/**
 * True if the model's row numbers still refer to the same rows in its dataset. Changing a column's type keeps them
 * valid. An update, or reading the file with other options, may not.
 */
export function rowsAreCurrent(context: JobContext, modelId: number): boolean {
  const { datasets } = context.library
  const versionId = trainingVersionId(context, modelId)
  return haveSameRows(context, versionId, datasets.get(datasets.version(versionId).datasetId).versionId)
}

/** Returns a model's stored result of this kind, or computes and stores it. Throws if the work was stopped early. */
export async function storedResult<Kind extends keyof Results>(
  context: JobContext,
  modelId: number,
  kind: Kind,
  compute: () => Promise<Results[Kind]>
): Promise<Results[Kind]> {
  const stored = context.library.models.result(modelId, kind)
  if (stored !== undefined) return stored
  const value = await compute()
  if (context.work.stopping) throw new MarginError('cancelled', 'Stopped before the scores were ready.')
  await context.storeResult(modelId, kind, value)
  return value
}
