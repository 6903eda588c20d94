import { watch } from 'vue'
import type { ModelSummary } from '#contract/models'
import { call } from '../bridge/client'
import { type Request, useQuery } from '../bridge/use-request'
import { useLibrary } from './library'
import { toast } from './toasts'

/** A dataset's saved models, kept up to date. Null stands for those imported without their data. */
export function useSavedModels(datasetId: number | null): Request<'model.list'> {
  const library = useLibrary()
  const models = useQuery('model.list', () => ({ datasetId }))
  watch(() => library.revision, models.retry)
  return models
}

export async function deleteModel({ id, name }: ModelSummary): Promise<void> {
  await call('model.delete', { modelId: id })
  toast(`Deleted “${name}”.`, () => call('model.restore', { modelId: id }))
}
