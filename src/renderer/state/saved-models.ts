import { watch } from 'vue'
import type { ModelSummary } from '#contract/models'
import { type Query, useQuery } from '../bridge/use-request'
import { deleteUndoably, undoDeletionOf } from './deletions'
import { useLibrary } from './library'

/** A dataset's saved models, kept up to date. A null id stands for the models imported without their data. */
export function useSavedModels(datasetId: number | null): Query<'model.list'> {
  const library = useLibrary()
  const models = useQuery('model.list', () => ({ datasetId }))
  watch(() => library.revision, models.retry)
  return models
}

export function deleteModel({ id: modelId, name, datasetId }: ModelSummary): Promise<void> {
  return deleteUndoably(
    { kind: 'model', id: modelId, name },
    ({ call }) => call('model.delete', { modelId }),
    async ({ call }) => {
      // A model can be seen only in its dataset, so a deleted dataset must come back too.
      if (datasetId !== null) await undoDeletionOf({ kind: 'dataset', id: datasetId })
      await call('model.restore', { modelId })
    }
  )
}
