import { defineStore } from 'pinia'
import { computed, ref, shallowRef } from 'vue'
import { type ChosenFile, type Tab, tabs } from '#contract/app'
import type { DatasetSummary } from '#contract/library'
import type { ModelSummary } from '#contract/models'
import { call } from '../bridge/client'
import { deleteUndoably } from './deletions'
import { remember } from './remembered'

/** Where the user is, as it is remembered: a dataset's id or an imported model's, and the tab. */
type Place = { id: number | null; modelId: number | null; tab: Tab }

/** The datasets, and where in them the user is. */
export const useLibrary = defineStore('library', () => {
  const datasets = shallowRef<DatasetSummary[]>([])
  const loaded = ref(false)
  /** Counts the library's changes. A query that reads it runs again after each. */
  const revision = ref(0)
  const chosenDatasetId = ref<number | null>(null)
  /** The models that came without their data. */
  const importedModels = shallowRef<ModelSummary[]>([])
  /** The imported model that is on show in place of a dataset. */
  const chosenModelId = ref<number | null>(null)
  const tab = ref<Tab>('data')
  /** The files that wait to be imported. The first one's preview is on show. */
  const importQueue = shallowRef<ChosenFile[]>([])

  const currentModel = computed(
    () => importedModels.value.find(({ id }) => id === chosenModelId.value) ?? null
  )
  /** The dataset on show: the chosen one or else the newest. It is null while an imported model is on show. */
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
    const place = (): Place => ({ id: chosenDatasetId.value, modelId: chosenModelId.value, tab: tab.value })
    await Promise.all([
      refresh(),
      remember('place', place, (stored) => {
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

  function queueImport(file: ChosenFile): void {
    importQueue.value = [...importQueue.value, file]
  }

  async function browse(): Promise<void> {
    const file = await call('app.chooseFile', { kind: 'table' })
    if (file) queueImport(file)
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
