import { MarginError } from '#core/errors'
import type { Handlers } from './request'

/** "RBF · C = 1", then "RBF · C = 1 (2)". */
function unusedName(name: string, taken: string[]): string {
  let candidate = name
  for (let copy = 2; taken.includes(candidate); copy++) candidate = `${name} (${copy})`
  return candidate
}

export const modelHandlers = {
  'model.list': ({ datasetId }, { library }) => library.models.saved(datasetId),
  'model.find': ({ modelId }, { library }) => {
    try {
      return library.models.get(modelId)
    } catch (error) {
      if (error instanceof MarginError && error.code === 'not-found') return null
      throw error
    }
  },
  'model.save': ({ modelId }, { library: { models } }) => {
    const { name, datasetId } = models.get(modelId)
    const taken = models.saved(datasetId).flatMap((other) => (other.id === modelId ? [] : [other.name]))
    return models.save(modelId, unusedName(name, taken))
  },
  'model.edit': ({ modelId, name, notes }, { library }) => library.models.edit(modelId, { name, notes }),
  'model.delete': ({ modelId }, { library }) => {
    library.models.delete(modelId)
    return null
  },
  'model.restore': ({ modelId }, { library }) => {
    library.models.restore(modelId)
    return null
  }
} satisfies Handlers
