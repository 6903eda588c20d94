import { defineStore } from 'pinia'
import { computed, ref, shallowRef } from 'vue'
import { type ChosenFile, type Tab, tabs } from '#contract/app'
import type { DatasetSummary } from '#contract/library'
import type { ModelSummary } from '#contract/models'
import { call } from '../bridge/client'
import { deleteUndoably } from './deletions'
import { remember } from './remembered'

type Place = { id: number | null; modelId: number | null; tab: Tab }

/** The datasets, and where in them the user is. */
export const useLibrary = defineStore('library', () => {
  const datasets = shallowRef<DatasetSummary[]>([])
  const loaded = ref(false)
  /** Counts the library's changes. A query that reads it runs again after each. */
  const revision = ref(0)
  const chosenId = ref<number | null>(null)
  /** The models that came without their data, and the one on show in place of a dataset. */
  const importedModels = shallowRef<ModelSummary[]>([])
  const chosenModelId = ref<number | null>(null)
  const tab = ref<Tab>('data')
  /** Files that await their import preview, the one on show first. */
  const arriving = shallowRef<ChosenFile[]>([])

  const currentModel = computed(
    () => importedModels.value.find(({ id }) => id === chosenModelId.value) ?? null
  )
  const current = computed(() =>
    currentModel.value
      ? null
      : (datasets.value.find(({ id }) => id === chosenId.value) ?? datasets.value.at(-1) ?? null)
  )

  async function refresh(): Promise<void> {
    ;[datasets.value, importedModels.value] = await Promise.all([
      call('library.datasets', null),
      call('model.list', { datasetId: null })
    ])
    revision.value++
  }

  async function load(): Promise<void> {
    const place = (): Place => ({ id: chosenId.value, modelId: chosenModelId.value, tab: tab.value })
    await Promise.all([
      refresh(),
      remember('place', place, (stored) => {
        chosenId.value = stored.id ?? null
        chosenModelId.value = stored.modelId ?? null
        tab.value = tabs.find((name) => name === stored.tab) ?? 'data'
      })
    ])
    loaded.value = true
  }

  function choose(id: number): void {
    chosenId.value = id
    chosenModelId.value = null
  }

  /** Shows a dataset, such as one that has just been made. */
  async function open(id: number, at: Tab = 'data'): Promise<void> {
    await refresh()
    choose(id)
    tab.value = at
  }

  function offer(file: ChosenFile): void {
    arriving.value = [...arriving.value, file]
  }

  async function browse(): Promise<void> {
    const file = await call('app.chooseFile', { kind: 'table' })
    if (file) offer(file)
  }

  function remove({ id, name }: DatasetSummary): Promise<void> {
    return deleteUndoably(
      { kind: 'dataset', id, name },
      ({ call }) => call('dataset.delete', { datasetId: id }),
      ({ call }) => call('dataset.restore', { datasetId: id }).then(() => open(id, tab.value))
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
    arriving,
    current,
    refresh,
    load,
    open,
    offer,
    browse,
    remove
  }
})
