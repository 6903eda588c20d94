import { watch } from 'vue'
import type { ModelSummary } from '#contract/models'
import { type Request, useQuery } from '../bridge/use-request'
import { deleteUndoably } from './deletions'
import { useLibrary } from './library'

/** A dataset's saved models, kept up to date. Null stands for those imported without their data. */
export function useSavedModels(datasetId: number | null): Request<'model.list'> {
  const library = useLibrary()
  const models = useQuery('model.list', () => ({ datasetId }))
  watch(() => library.revision, models.retry)
  return models
}

export function deleteModel({ id: modelId, name }: ModelSummary): Promise<void> {
  return deleteUndoably(
    name,
    ({ call }) => call('model.delete', { modelId }),
    ({ call }) => call('model.restore', { modelId })
  )
}
