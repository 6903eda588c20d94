import type { ModelSummary, StoredFacts } from '#contract/models'
import { describeModel } from '#core/model/describe'
import { modelFacts } from '#core/model/facts'
import type { Model } from '#core/model/model'
import { encodeModelFile } from '#files/model-file/model-file'
import { summaryOf } from '../store/model-summary'
import type { JobContext } from './context'

/** Stores a fit as its dataset's latest draft, and keeps it at hand for the views that follow. */
export async function storeDraft(
  context: Pick<JobContext, 'work' | 'storeModel' | 'model'>,
  versionId: number,
  model: Model,
  warmStarted = false
): Promise<ModelSummary> {
  await context.work.checkpoint()
  const summary: StoredFacts = { ...modelFacts(model), warmStarted }
  const name = describeModel(summary)
  const stored = await context.storeModel(
    { versionId, name, saved: false, summary },
    encodeModelFile({ name, notes: '', model })
  )
  await context.model(stored.id, model)
  return summaryOf(stored)
}
