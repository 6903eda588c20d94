import type { Handlers } from './request'

export const libraryHandlers = {
  'library.datasets': (_, { library }) => library.datasets.list(),
  'dataset.describe': ({ versionId }, { library }) => library.datasets.describe(versionId),
  'dataset.rename': ({ datasetId, name }, { library }) => library.datasets.rename(datasetId, name),
  'dataset.delete': ({ datasetId }, { library }) => library.datasets.delete(datasetId),
  'dataset.restore': ({ datasetId }, { library }) => library.datasets.restore(datasetId)
} satisfies Handlers
