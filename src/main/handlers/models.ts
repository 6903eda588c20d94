import { unusedName } from '#core/phrases'
import type { Handlers } from './request'

export const modelHandlers = {
  'model.list': ({ datasetId }, { library }) => library.models.saved(datasetId),
  'model.find': ({ modelId }, { library }) => library.models.find(modelId),
  'model.save': ({ modelId }, { library: { models } }) => {
    const { name, datasetId } = models.get(modelId)
    const taken = models.saved(datasetId).flatMap((other) => (other.id === modelId ? [] : [other.name]))
    return models.save(modelId, unusedName(name, taken))
  },
  'model.edit': ({ modelId, name, notes }, { library }) => library.models.edit(modelId, { name, notes }),
  'model.delete': ({ modelId }, { library }) => library.models.delete(modelId),
  'model.restore': ({ modelId }, { library }) => library.models.restore(modelId)
} satisfies Handlers
