// A minimal fake library for testing the renderer's stores.
import type { Choices } from '#core/defaults/decide'
import type { TableProfile, TargetProfile } from '#core/defaults/profile'
import { defaultSettings, type FitSettings } from '#core/settings/settings'
import type { DatasetSummary } from '#contract/library'
import type { ModelSummary } from '#contract/models'
import { useFit } from '../model-state/use-fit'
import { useLibrary } from '../state/library'
import { elapse, main } from './bridge'

/** The default settings for these datasets. */
export const firstSettings: FitSettings = {
  ...defaultSettings,
  target: 'kind',
  task: 'classify',
  positive: 'b',
  goal: 'accuracy',
  features: ['length', 'width'],
  refit: true
}

const twoEvenClasses: TargetProfile = {
  task: 'classify',
  defaultTask: 'classify',
  isRating: false,
  classes: [
    { name: 'a', rows: 50 },
    { name: 'b', rows: 50 }
  ],
  isUnevenAndOverlapping: false,
  neverNegative: false,
  isLopsided: false,
  extremes: []
}

function profileOf(choices: Choices): TableProfile {
  return {
    choices,
    columns: ['length', 'width', 'kind'].map((name) => ({
      name,
      type: 'number',
      exclusion: null,
      transforms: []
    })),
    target: twoEvenClasses,
    dependency: null,
    leaks: []
  }
}

/** Loads the library store with two datasets. `state` is the persisted state to start from. */
export async function openLibrary(state: Record<string, unknown> = {}) {
  const datasets = ['iris', 'penguins'].map((name, at): DatasetSummary => {
    return { id: at + 1, versionId: 10 * (at + 1), name, rowCount: 100, columnCount: 3, modelCount: 0 }
  })
  const deleted = new Set<number>()
  const models: ModelSummary[] = []
  const modelOf = ({ modelId }: { modelId: number }) => models.find(({ id }) => id === modelId) ?? null
  main.handlers = {
    'state.read': ({ key }) => state[key] ?? null,
    'state.write': ({ key, value }) => {
      state[key] = value
    },
    'library.datasets': () => datasets.filter(({ id }) => !deleted.has(id)),
    'dataset.delete': ({ datasetId }) => {
      deleted.add(datasetId)
    },
    'dataset.restore': ({ datasetId }) => {
      deleted.delete(datasetId)
    },
    'model.list': () => models.filter(({ datasetId }) => datasetId === null),
    'model.find': modelOf,
    'model.save': (input) => Object.assign(modelOf(input)!, { saved: true }),
    'fit.start': ({ earlier }) => {
      const choices = earlier ?? { target: 'kind' }
      return { choices, profile: profileOf(choices) }
    },
    'fit.profile': ({ choices }) => profileOf(choices),
    'fit.target': () => ({ task: 'classify', classes: [], rows: 100 })
  }
  const library = useLibrary()
  await library.load()

  /** Replies to the latest fit request with a model that has the requested settings. */
  async function finishFit(
    facts: Partial<ModelSummary> = {},
    request = main.last('fit.run')
  ): Promise<ModelSummary> {
    const { versionId, name, settings, startFrom } = request.input
    const model = {
      id: models.length + 1,
      versionId,
      dataName: name,
      settings,
      saved: false,
      warmStarted: startFrom !== null,
      status: { verdict: 'optimal' },
      fitSeconds: 0.01,
      ...facts
    } as ModelSummary
    models.push(model)
    await request.reply(structuredClone(model))
    return model
  }

  /** Returns the first dataset's fit store after a completed fit. */
  async function fitted() {
    const fit = useFit(library.datasets[0])
    await elapse()
    void fit.run()
    await finishFit()
    return fit
  }

  /** Deletes a dataset and refreshes the library, as the shell does on a `library-changed` event. */
  async function remove(dataset: DatasetSummary): Promise<void> {
    await library.remove(dataset)
    await library.refresh()
  }

  const [iris, penguins] = library.datasets
  return { library, iris, penguins, state, datasets, models, finishFit, fitted, remove }
}
