import type { ModelSummary, StoredFacts } from '#contract/models'
import { describeModel } from '#presentation/model'
import { modelFacts } from '#core/pipeline/facts'
import type { Model } from '#core/pipeline/model'
import { encodeModelFile } from '#files/model-file/model-file'
import type { JobContext } from './context'

/** Stores a fit as its dataset's latest draft, and keeps it at hand for the views that follow. */
export async function storeDraft(
  context: Pick<JobContext, 'work' | 'storeModel' | 'model'>,
  versionId: number,
  model: Model,
  warmStarted = false
): Promise<ModelSummary> {
  await context.work.checkpoint()
  const facts: StoredFacts = { ...modelFacts(model), warmStarted }
  const name = describeModel(facts)
  const stored = await context.storeModel(
    { versionId, name, saved: false, facts },
    encodeModelFile({ name, notes: '', model })
  )
  await context.model(stored.id, model)
  return stored
}
