import { defineStore } from 'pinia'
import { computed, ref, shallowRef } from 'vue'
import { type ChosenFile, type Tab, tabs } from '#contract/app'
import type { DatasetSummary } from '#contract/library'
import { call } from '../bridge/client'
import { recall, remember } from './remembered'
import { toast } from './toasts'

/** The datasets, and where in them the user is. */
export const useLibrary = defineStore('library', () => {
  const datasets = shallowRef<DatasetSummary[]>([])
  const loaded = ref(false)
  /** Counts the library's changes. A query that reads it runs again after each. */
  const revision = ref(0)
  const chosenId = ref<number | null>(null)
  const tab = ref<Tab>('data')
  /** Files that await their import preview, the one on show first. */
  const arriving = shallowRef<ChosenFile[]>([])

  const current = computed(
    () => datasets.value.find(({ id }) => id === chosenId.value) ?? datasets.value.at(-1) ?? null
  )

  async function refresh(): Promise<void> {
    datasets.value = await call('library.datasets', null)
    revision.value++
  }

  async function load(): Promise<void> {
    const [place] = await Promise.all([
      recall('place') as Promise<{ id?: number; tab?: Tab } | null>,
      refresh()
    ])
    chosenId.value = place?.id ?? null
    tab.value = tabs.find((name) => name === place?.tab) ?? 'data'
    loaded.value = true
    remember(
      'place',
      computed(() => ({ id: chosenId.value, tab: tab.value }))
    )
  }

  /** Shows a dataset, such as one that has just been made. */
  async function open(id: number, at: Tab = 'data'): Promise<void> {
    await refresh()
    chosenId.value = id
    tab.value = at
  }

  function offer(file: ChosenFile): void {
    arriving.value = [...arriving.value, file]
  }

  async function browse(): Promise<void> {
    const file = await call('app.chooseFile', { kind: 'table' })
    if (file) offer(file)
  }

  async function remove({ id, name }: DatasetSummary): Promise<void> {
    await call('dataset.delete', { datasetId: id })
    toast(`Deleted “${name}”.`, async () => {
      await call('dataset.restore', { datasetId: id })
      await open(id, tab.value)
    })
  }

  return {
    datasets,
    loaded,
    revision,
    chosenId,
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
