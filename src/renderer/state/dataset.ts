import { defineStore, getActivePinia } from 'pinia'
import { inject, type InjectionKey, provide, type Ref, shallowRef, type UnwrapNestedRefs, watch } from 'vue'
import type { DatasetSummary } from '#contract/library'
import { useLibrary } from './library'

const key: InjectionKey<Readonly<Ref<DatasetSummary>>> = Symbol('dataset')

export function provideDataset(dataset: Readonly<Ref<DatasetSummary>>): void {
  provide(key, dataset)
}

/** The dataset that this component's tab belongs to. Its id never changes; its version and name may. */
export function useDataset(): Readonly<Ref<DatasetSummary>> {
  const dataset = inject(key)
  if (!dataset) throw new Error('This component belongs inside a dataset’s workspace.')
  return dataset
}

/**
 * A store of which each dataset has its own. It outlasts the dataset's components. It ends, with its
 * watchers and running requests, when the dataset leaves the library, and starts anew if that is undone.
 */
export function defineDatasetStore<State extends object>(
  name: string,
  setup: (dataset: Readonly<Ref<DatasetSummary>>) => State
): (dataset?: DatasetSummary) => UnwrapNestedRefs<State> {
  return (first = useDataset().value) => {
    const store = defineStore(`${name}-${first.id}`, (): object => {
      const library = useLibrary()
      const pinia = getActivePinia()
      const dataset = shallowRef(first)
      watch(
        () => library.datasets.find(({ id }) => id === first.id),
        (latest) => {
          if (latest) {
            dataset.value = latest
            return
          }
          store.$dispose()
          // Else the next store of this name would start from this one's state.
          Reflect.deleteProperty(pinia?.state.value ?? {}, store.$id)
        },
        { flush: 'sync' }
      )
      return setup(dataset)
    })()
    return store as UnwrapNestedRefs<State>
  }
}

/** The key of the actions that give a dataset a new version. They run in turn, so that none undoes another. */
export const versionKey = (datasetId: number): string => `version ${datasetId}`
