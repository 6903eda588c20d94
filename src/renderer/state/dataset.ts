import { defineStore, getActivePinia } from 'pinia'
import { inject, type InjectionKey, provide, type Ref, shallowRef, type UnwrapNestedRefs, watch } from 'vue'
import type { DatasetSummary } from '#contract/library'
import { useLibrary } from './library'

const datasetKey: InjectionKey<Readonly<Ref<DatasetSummary>>> = Symbol('dataset')

export function provideDataset(dataset: Readonly<Ref<DatasetSummary>>): void {
  provide(datasetKey, dataset)
}

/** The dataset that this component's tab belongs to. Its id never changes; its version and name may. */
export function useDataset(): Readonly<Ref<DatasetSummary>> {
  const dataset = inject(datasetKey)
  if (!dataset) throw new Error('This component belongs inside a dataset’s workspace.')
  return dataset
}

/**
 * Defines a store with one instance per dataset. An instance is kept when the dataset's components unmount. When the
 * dataset is deleted, the instance is disposed with its watchers and running requests. Undoing the deletion creates a
 * new instance.
 */
export function defineDatasetStore<State extends object>(
  name: string,
  setup: (dataset: Readonly<Ref<DatasetSummary>>) => State
): (dataset?: DatasetSummary) => UnwrapNestedRefs<State> {
  return (initial = useDataset().value) => {
    const store = defineStore(`${name}-${initial.id}`, (): object => {
      const library = useLibrary()
      const pinia = getActivePinia()
      const dataset = shallowRef(initial)
      watch(
        () => library.datasets.find(({ id }) => id === initial.id),
        (latest) => {
          if (latest) {
            dataset.value = latest
            return
          }
          store.$dispose()
          // Pinia keeps a disposed store's state, and the next store of this name would start from it.
          Reflect.deleteProperty(pinia?.state.value ?? {}, store.$id)
        },
        { flush: 'sync' }
      )
      return setup(dataset)
    })()
    return store as UnwrapNestedRefs<State>
  }
}

/**
 * The key of the actions that create a new version of a dataset. They run one after another, so that none overwrites
 * another's changes.
 */
export const versionKey = (datasetId: number): string => `version ${datasetId}`
