import { defineStore } from 'pinia'
import { computed, ref, shallowRef } from 'vue'
import { type ChosenFile, type Tab, tabs } from '#contract/app'
import type { DatasetSummary } from '#contract/library'
import type { ModelSummary } from '#contract/models'
import { call } from '../bridge/client'
import { deleteUndoably } from './deletions'
import { remember } from './remembered'

/** The navigation state that is persisted: the open dataset or imported model, and the tab. */
type NavigationState = { id: number | null; modelId: number | null; tab: Tab }

/** The store for the datasets and imported models, and for which dataset, model and tab are open. */
export const useLibrary = defineStore('library', () => {
  const datasets = shallowRef<DatasetSummary[]>([])
  const loaded = ref(false)
  /** Increases with each change to the library. Watch it to reload data after a change. */
  const revision = ref(0)
  const chosenDatasetId = ref<number | null>(null)
  /** The models that were imported without their data. */
  const importedModels = shallowRef<ModelSummary[]>([])
  /** The id of the imported model that is displayed instead of a dataset. */
  const chosenModelId = ref<number | null>(null)
  const tab = ref<Tab>('data')
  /** The files waiting to be imported, in the groups in which they were chosen. The import dialog shows the first. */
  const importQueue = shallowRef<ChosenFile[][]>([])

  const currentModel = computed(
    () => importedModels.value.find(({ id }) => id === chosenModelId.value) ?? null
  )
  /** The displayed dataset: the chosen one, or by default the newest. Null while an imported model is displayed. */
  const current = computed(() => {
    if (currentModel.value) return null
    return datasets.value.find(({ id }) => id === chosenDatasetId.value) ?? datasets.value.at(-1) ?? null
  })

  async function refresh(): Promise<void> {
    const [latestDatasets, latestModels] = await Promise.all([
      call('library.datasets', null),
      call('model.list', { datasetId: null })
    ])
    datasets.value = latestDatasets
    importedModels.value = latestModels
    revision.value++
  }

  async function load(): Promise<void> {
    const navigation = (): NavigationState => ({
      id: chosenDatasetId.value,
      modelId: chosenModelId.value,
      tab: tab.value
    })
    await Promise.all([
      refresh(),
      remember('place', navigation, (stored) => {
        chosenDatasetId.value = stored.id ?? null
        chosenModelId.value = stored.modelId ?? null
        tab.value = tabs.find((name) => name === stored.tab) ?? 'data'
      })
    ])
    loaded.value = true
  }

  function choose(id: number): void {
    chosenDatasetId.value = id
    chosenModelId.value = null
  }

  /** Shows a dataset, such as one that has just been made. */
  async function open(id: number, atTab: Tab = 'data'): Promise<void> {
    await refresh()
    choose(id)
    tab.value = atTab
  }

  function queueImport(files: ChosenFile[]): void {
    if (files.length > 0) importQueue.value = [...importQueue.value, files]
  }

  async function browse({ folder } = { folder: false }): Promise<void> {
    queueImport(await call('app.chooseTables', { folder }))
  }

  function remove({ id, name }: DatasetSummary): Promise<void> {
    return deleteUndoably(
      { kind: 'dataset', id, name },
      ({ call }) => call('dataset.delete', { datasetId: id }),
      async ({ call }) => {
        await call('dataset.restore', { datasetId: id })
        await open(id, tab.value)
      }
    )
  }

  return {
    datasets,
    loaded,
    revision,
    importedModels,
    chosenModelId,
    currentModel,
    choose,
    tab,
    importQueue,
    current,
    refresh,
    load,
    open,
    queueImport,
    browse,
    remove
  }
})
