import { MarginError } from '#core/errors'
import type { Fitted } from '#core/view/subject'
import type { JobContext } from './context'

/** A stored model with the table that it was fitted on. */
export async function fittedModel(context: Omit<JobContext, 'update'>, modelId: number): Promise<Fitted> {
  const { versionId, name } = context.library.models.get(modelId)
  if (versionId === null)
    throw new MarginError('no-data', `“${name}” was imported without its data, so it has no rows to show.`)
  return { table: await context.table(versionId), model: await context.model(modelId) }
}
