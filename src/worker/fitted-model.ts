import type { Fitted } from '#core/view/scored-sample'
import { type ScoringContext, versionOf } from './stored-evaluations'

/** A stored model with the table that it was fitted on. */
export async function fittedModel(context: ScoringContext, modelId: number): Promise<Fitted> {
  return { table: await context.table(versionOf(context, modelId)), model: await context.model(modelId) }
}
