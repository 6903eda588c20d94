import { quoted, unusedName } from '#core/phrases'
import { deleteFromLibrary } from './deletion'
import type { Handlers } from './request'

export const modelHandlers = {
  'model.list': ({ datasetId }, { library }) => library.models.saved(datasetId),
  'model.find': ({ modelId }, { library }) => library.models.find(modelId),
  'model.save': async ({ modelId }, context) => {
    const { models } = context.library
    const draft = models.get(modelId)
    const { versionId, dataName, settings } = draft
    const cold = { name: dataName, settings, startFrom: null, allowSlowFit: true, continuing: false }
    const { id, name, datasetId } =
      draft.warmStarted && draft.status.verdict !== 'unfinished' && versionId !== null
        ? await context.run('fit.run', { ...cold, versionId })
        : draft
    const taken = models.saved(datasetId).flatMap((other) => (other.id === id ? [] : [other.name]))
    return models.save(id, unusedName(name, taken))
  },
  'model.edit': ({ modelId, name, notes }, { library }) => library.models.edit(modelId, { name, notes }),
  'model.delete': ({ modelId }, context) => {
    const { models } = context.library
    return deleteFromLibrary(
      context,
      () => quoted(models.get(modelId).name),
      () => models.delete(modelId)
    )
  },
  'model.restore': ({ modelId }, { library }) => library.models.restore(modelId)
} satisfies Handlers
