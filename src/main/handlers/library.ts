import { counted, quoted } from '#core/phrases'
import { deleteFromLibrary } from './deletion'
import type { Handlers } from './request'

export const libraryHandlers = {
  'library.datasets': (_, { library }) => library.datasets.list(),
  'dataset.describe': ({ versionId }, { library }) => library.datasets.describe(versionId),
  'dataset.rename': ({ datasetId, name }, { library }) => library.datasets.rename(datasetId, name),
  'dataset.delete': ({ datasetId }, context) => {
    const { datasets } = context.library
    const describe = (): string => {
      const { name, modelCount } = datasets.get(datasetId)
      return modelCount > 0 ? `${quoted(name)} and its ${counted(modelCount, 'saved model')}` : quoted(name)
    }
    return deleteFromLibrary(context, describe, () => datasets.delete(datasetId))
  },
  'dataset.restore': ({ datasetId }, { library }) => library.datasets.restore(datasetId)
} satisfies Handlers
