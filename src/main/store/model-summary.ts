import type { ModelSummary, StoredFacts } from '#contract/models'
import type { StoredModel } from './models'

export function summaryOf({
  id,
  datasetId,
  versionId,
  name,
  notes,
  saved,
  summary
}: StoredModel): ModelSummary {
  return { ...(summary as StoredFacts), id, datasetId, versionId, name, notes, saved }
}
