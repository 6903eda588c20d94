import { quoted, unusedName } from '#core/phrases'
import { formatMoment } from '#presentation/moments'
import { deleteFromLibrary } from './deletion'
import type { Handlers } from './request'

export const modelHandlers = {
  'model.list': ({ datasetId }, { library }) => library.models.saved(datasetId),
  'model.find': ({ modelId }, { library }) => library.models.find(modelId),
  'model.save': async ({ modelId }, context) => {
    const { models } = context.library
    const draft = models.get(modelId)
    const { versionId, dataName, settings } = draft
    // A warm start makes a model depend on the fits before it, so it is refitted from scratch before saving.
    const needsRefit = draft.warmStarted && draft.status.verdict !== 'unfinished' && versionId !== null
    const coldStart = { name: dataName, settings, startFrom: null, allowSlowFit: true, continuing: false }
    const model = needsRefit ? await context.run('fit.run', { ...coldStart, versionId }) : draft
    const otherModels = models.saved(model.datasetId).filter(({ id }) => id !== model.id)
    const takenNames = otherModels.map(({ name }) => name)
    const name = draft.saved ? draft.name : `${draft.name} · ${formatMoment(Date.now())}`
    return models.save(model.id, unusedName(name, takenNames))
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
